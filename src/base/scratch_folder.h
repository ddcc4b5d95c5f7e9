/* A private folder in which to trade files with another program. */
#pragma once

#include "base/arena.h"

/* The absolute path of an empty one, in the folder that TMPDIR names, or else in /tmp. It goes, with all that it holds,
 * when the arena is freed. */
const char *sn_scratch_folder_new(sn_arena *arena, sn_error *err);

/* Removes one that a killed process has left. A name of any other kind is left alone. */
void sn_scratch_folder_remove(const char *parent, const char *name);
