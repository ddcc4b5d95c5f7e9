/* For a tree of arenas that is kept for a long time. */
#pragma once

#include "base/arena.h"

/* The bytes that the whole tree holds, as they count against its budget. */
size_t sn_arena_used(const sn_arena *arena);

/* Gives the blocks that it keeps for reuse back to the system. */
void sn_arena_shrink(sn_arena *arena);
