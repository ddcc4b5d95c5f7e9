/* The latest builds of levels, kept in memory for the page to play. */
#pragma once

#include "runtime/sinew_level.h"
#include "server/request.h"

typedef struct sn_level_builds sn_level_builds;

sn_level_builds *sn_level_builds_new(sn_arena *arena);

/* Copies it in the place of the oldest. Returns its number, or 0 on failure. */
int sn_level_builds_add(sn_level_builds *builds, sn_bytes built, sn_error *err);

/* The one that the body names under "build", which stays until the route returns. */
bool sn_request_build(sn_request *request, sn_bytes *out, sn_error *err);
