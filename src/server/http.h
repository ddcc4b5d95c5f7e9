/* HTTP, through civetweb: who may ask, the page's files, and the way to the routes. */
#pragma once

#include "server/server.h"

/* Sets the server's port. Freeing the arena waits for the requests under way. */
bool sn_http_listen(sn_arena *arena, sn_server *server, int port, sn_error *err);
