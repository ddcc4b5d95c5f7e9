#include "server/server.h"

#include "base/desktop.h"
#include "base/file.h"
#include "base/text.h"
#include "server/http.h"
#include "server/level_builds.h"
#include "server/live_feed.h"
#include "server/runs.h"
#include "server/workspace.h"

#include <stdio.h>

static bool draw_token(sn_server *server, sn_error *err) {
    uint8_t secret[SN_TOKEN_BYTES];
    if (!sn_secret_bytes(secret, sizeof secret, err)) return false;
    for (size_t i = 0; i < sizeof secret; i++)
        snprintf(server->token + 2 * i, 3, "%02x", secret[i]);
    return true;
}

static bool start_sync(sn_server *server, sn_error *err) {
    if (!server->project.syncs) return true;
    server->sync_run = sn_runs_start(server->runs, "sync", (sn_text_list){(const char *[]){"sync"}, 1}, err);
    return server->sync_run != 0;
}

sn_server *sn_server_start(sn_arena *arena, int port, sn_error *err) {
    sn_server *server = SN_NEW(arena, sn_server);
    server->folder = sn_file_resolve(arena, "");
    if (!server->folder) {
        sn_error_set(err, SN_ERR_FILE, "the project's folder is gone");
        return NULL;
    }
    if (!sn_project_find(arena, "", &server->project, err) || !draw_token(server, err)) return NULL;
    server->workspace = sn_workspace_new(arena);
    server->level_builds = sn_level_builds_new(arena);
    server->writing = sn_mutex_new(arena);
    server->runs = sn_runs_new(arena);
    server->live_feed = sn_live_feed_new(arena);
    return start_sync(server, err) && sn_http_listen(arena, server, port, err) ? server : NULL;
}

void sn_server_tend(const sn_server *server) {
    sn_runs_tend(server->runs);
    sn_live_feed_tend(server->live_feed);
}

const char *sn_server_address(sn_arena *arena, const sn_server *server) {
    return sn_text_format(arena, "http://127.0.0.1:%d/?token=%s", server->port, server->token);
}
