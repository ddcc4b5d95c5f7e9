/* Quickhull on whole numbers, so that no test is ever wrong by rounding. */
#pragma once

#include "base/list.h"

#include <stdint.h>

enum { SN_GRID_REACH = 1 << 19 }; /* either way from 0, which keeps a determinant within 64 bits */

typedef struct sn_grid_point {
    int64_t at[3];
} sn_grid_point;

/* Three indices for each triangle, counter-clockwise from outside. `start` names four points that span a volume. The
 * furthest point is added until there are `most_points`, or none stands out by `tolerance`. */
sn_int_list sn_quickhull(sn_arena *arena, const sn_grid_point *points, int count, const int start[4], int most_points,
                         double tolerance);
