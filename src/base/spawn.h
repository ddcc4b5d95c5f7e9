/* What the files that run programs ask of the system. */
#pragma once

#include "base/process.h"
#include "base/system.h"

/* All zeros is none. */
typedef struct sn_child {
    int id;
    bool leads_a_group;
    sn_handle process, job; /* on Windows */
} sn_child;

/* `streams` become its standard input, output and error, and SN_NO_HANDLE one that is empty or leads nowhere. Only the
 * program's words, folder and environment count. Ctrl-C does not reach a group, which is killed as a whole. */
bool sn_spawn(sn_arena *arena, const sn_invocation *program, const sn_handle streams[3], bool leads_a_group,
              sn_child *out, sn_error *err);

/* Our own standard error, to hand on. */
sn_handle sn_error_stream(void);

/* It never waits, and the child stays ours to kill and to reap. */
bool sn_child_has_ended(const sn_child *child);

/* As Ctrl-C would. */
void sn_child_interrupt(const sn_child *child);

/* This and the next take none too. */
void sn_child_kill(const sn_child *child);

/* Waits for its end, and leaves none in its place. */
sn_ending sn_child_reap(sn_child *child);

/* The endings, such as ".exe", that a program's name may lack; or only "". NULL follows the last. */
const char *const *sn_executable_endings(const char *name);
bool sn_may_execute(const char *path);

/* Fails with how it ended, and with the end of what it printed. */
bool sn_fail_with_ending(sn_arena *arena, const char *program, sn_ending ending, sn_bytes printed, sn_error *err);
