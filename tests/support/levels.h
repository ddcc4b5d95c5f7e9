/* Levels built from texts in memory, for the tests of the runtime. Single quotes in the texts stand for double ones.
 *
 * Any file that ends in .fbx is one asset. Its joint Arm, which carries a box of 1 m, slides 4 m along X in
 * Action_Slide (2 s), turns a quarter about Y in Action_Turn (1 s), and rises 1 m in each second of Idle_Rise. */
#pragma once

#include "runtime/sinew_level.h"
#include "setpiece/level/level.h"

typedef struct level_file {
    const char *name, *text;
} level_file;

/* The first file is the level, and the last has no name. It must be green. */
sn_bytes build_level(sn_arena *arena, const level_file *files);

/* One set piece "s" with the timeline "t" of these entries, and the triggers "go" and, disabled, "next". */
sn_bytes build_timeline(sn_arena *arena, const char *setpiece_members, const char *timeline_members);

/* Nested, looping, pausing and resetting timelines at odd speeds, with every kind of entry. Its triggers are t0 to t3.
 */
sn_bytes build_random_level(sn_arena *arena, uint64_t seed);

typedef struct played {
    sn_arena *arena;
    const sn_rt_level *level;
    sn_rt_world *world;
    SN_LIST(sn_rt_event) events;
} played;

played *play_level(sn_arena *arena, sn_bytes built);
