/* A surface of triangles that share their points: what solids are cut, weighed and wrapped as. */
#pragma once

#include "base/list.h"
#include "math/affine.h"

typedef struct sn_shell {
    int point_count, triangle_count;
    const sn_vec3 *points;
    const int *corners; /* three points for each triangle, counter-clockwise from outside */
} sn_shell;

typedef struct sn_box3 {
    sn_vec3 low, high;
} sn_box3;

static inline sn_box3 sn_box3_empty(void) {
    return (sn_box3){sn_v3(HUGE_VAL, HUGE_VAL, HUGE_VAL), sn_v3(-HUGE_VAL, -HUGE_VAL, -HUGE_VAL)};
}

static inline void sn_box3_add(sn_box3 *box, sn_vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        box->low.at[axis] = SN_MIN(box->low.at[axis], point.at[axis]);
        box->high.at[axis] = SN_MAX(box->high.at[axis], point.at[axis]);
    }
}

static inline sn_vec3 sn_shell_corner(const sn_shell *shell, int triangle, int corner) {
    return shell->points[shell->corners[3 * triangle + corner]];
}

sn_box3 sn_shell_bounds(const sn_shell *shell);

/* Negative if it is inside out, and meaningless if it is open. `centre` may be NULL; without a volume it is that of the
 * bounds. */
double sn_shell_volume(const sn_shell *shell, sn_vec3 *centre);

/* A reflection reverses the triangles, so that the outside stays outside. */
sn_shell sn_shell_transformed(sn_arena *arena, const sn_shell *shell, const sn_affine *change);
