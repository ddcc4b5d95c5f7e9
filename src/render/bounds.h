/* A box around points, along the axes. */
#pragma once

#include "base/list.h"
#include "math/vec.h"

typedef struct sn_bounds {
    sn_vec3 low, high;
} sn_bounds;

static inline sn_bounds sn_bounds_empty(void) {
    return (sn_bounds){sn_v3(INFINITY, INFINITY, INFINITY), sn_v3(-INFINITY, -INFINITY, -INFINITY)};
}

static inline bool sn_bounds_is_empty(const sn_bounds *bounds) {
    return bounds->low.x > bounds->high.x;
}

/* Leaves out a point that is not finite. */
static inline void sn_bounds_add(sn_bounds *bounds, sn_vec3 point) {
    if (!isfinite(point.x + point.y + point.z)) return;
    for (int axis = 0; axis < 3; axis++) {
        bounds->low.at[axis] = SN_MIN(bounds->low.at[axis], point.at[axis]);
        bounds->high.at[axis] = SN_MAX(bounds->high.at[axis], point.at[axis]);
    }
}

/* These three take an empty box for a point at the origin. */
static inline sn_vec3 sn_bounds_center(const sn_bounds *bounds) {
    return sn_bounds_is_empty(bounds) ? sn_v3(0, 0, 0) : sn_v3_lerp(bounds->low, bounds->high, 0.5);
}

static inline sn_vec3 sn_bounds_size(const sn_bounds *bounds) {
    return sn_bounds_is_empty(bounds) ? sn_v3(0, 0, 0) : sn_v3_sub(bounds->high, bounds->low);
}

static inline double sn_bounds_longest_side(const sn_bounds *bounds) {
    sn_vec3 size = sn_bounds_size(bounds);
    return fmax(size.x, fmax(size.y, size.z));
}
