/* The way from one place to another, as a file names a second. It goes by the text: links are not followed. */
#pragma once

#include "base/arena.h"

/* Normalized, and from the working folder. */
const char *sn_path_absolute(sn_arena *arena, const char *path);

/* What gives `path` when it is joined to `folder`. It is absolute if they lie on different drives. */
const char *sn_path_relative(sn_arena *arena, const char *folder, const char *path);
