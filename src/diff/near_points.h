/* Finds which points of one cloud lie at those of another. */
#pragma once

#include "base/list.h"

typedef struct sn_cloud {
    const float *points; /* x, y, z for each */
    int count;
} sn_cloud;

/* A list for each of several things, packed: that of thing i runs from starts[i] up to starts[i + 1]. */
typedef struct sn_packed_lists {
    const int *starts, *items;
} sn_packed_lists;

/* For each point of `sought`, up to `most` points of `among` within the radius. */
sn_packed_lists sn_near_points(sn_arena *arena, sn_cloud sought, sn_cloud among, double radius, int most);
