/* Paths that stay true when a project is moved. */
#pragma once

#include "base/arena.h"

/* The way from a folder to a path, with `..` where needed: empty for the folder itself, and absolute if the two share
 * no folder. Both are taken from the working folder, and neither need exist. */
const char *sn_route(sn_arena *arena, const char *folder, const char *path);
