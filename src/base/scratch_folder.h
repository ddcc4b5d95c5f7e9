/* A private folder in which to trade files with another program. */
#pragma once

#include "base/arena.h"

/* The absolute path of an empty one, in the temporary folder. It goes, with all that it holds, when the arena is freed.
 */
const char *sn_scratch_folder_new(sn_arena *arena, sn_error *err);
