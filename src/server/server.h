/* The server behind `sinew ui`. Its project is the working folder, so every path that it shows is relative to that. */
#pragma once

#include "base/thread.h"
#include "batch/project/project.h"

enum { SN_TOKEN_BYTES = 16 };

/* Nothing here changes once it has started; what the pointers lead to has locks of its own. */
typedef struct sn_server {
    const char *folder; /* absolute, with links followed */
    sn_project project;
    char token[2 * SN_TOKEN_BYTES + 1];
    int port;
    struct sn_workspace *workspace;
    struct sn_level_builds *level_builds;
    struct sn_runs *runs;
    struct sn_live_feed *live_feed;
    int sync_run;      /* the run that brings the shared folders up to date, or 0 */
    sn_mutex *writing; /* held from looking at a file until it has been replaced */
} sn_server;

/* Answers on loopback, on threads of its own, until the arena is freed. Port 0 takes a free one. NULL on failure. */
sn_server *sn_server_start(sn_arena *arena, int port, sn_error *err);

/* For the thread that started it to call many times a second. */
void sn_server_tend(const sn_server *server);

/* With the token. */
const char *sn_server_address(sn_arena *arena, const sn_server *server);
