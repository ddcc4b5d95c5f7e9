/* Keeps requests, and the jobs that they run, inside the project, wherever links may point. */
#pragma once

#include "server/request.h"

/* Also open to reading are the rigs that the project file names, with their side files, and the folders of scripts and
 * recipes. `arena` is for scratch. */
bool sn_fence_check_reading(sn_request *request, sn_arena *arena, const char *path, sn_error *err);

/* Closed to writing are also hidden files, the project file, and the scripts, since all of those can start programs. */
bool sn_fence_check_writing(sn_request *request, sn_arena *arena, const char *path, sn_error *err);

/* Whether it leads to where a level's build keeps its assets, inside the project. No user's work is there. */
bool sn_fence_is_cache(const sn_request *request, sn_arena *arena, const char *path);

/* The path under that key of the body, normalized and checked. */
bool sn_request_input(sn_request *request, const char *key, const char **out, sn_error *err);
bool sn_request_output(sn_request *request, const char *key, const char **out, sn_error *err);
