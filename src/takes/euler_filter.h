/* Takes the jumps out of Euler curves: whole turns, and flips to the other set of angles for the same rotation. */
#pragma once

#include "scene/scene.h"

/* With the largest of them, if there is any: how far an angle went, and the key that it went to. */
typedef struct sn_euler_jumps {
    int count;
    double degrees;
    int node;
    sn_ticks time;
} sn_euler_jumps;

typedef struct sn_euler_repairs {
    sn_euler_jumps all;
    sn_euler_jumps flips; /* those that are no whole turns */
    int skipped; /* rotations that a layer blends angle by angle, so that other angles would give another pose */
} sn_euler_repairs;

/* Every key keeps its rotation. Keys that lie far apart were set by hand, and a turn between them is meant; it stays
 * unless `all_keys`. */
sn_euler_repairs sn_take_filter_euler(sn_scene *scene, sn_take *take, bool all_keys);
