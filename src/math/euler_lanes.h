/* The conversions of euler.h, for many rotations at once. */
#pragma once

#include "math/euler.h"
#include "math/lanes.h"

void sn_euler_to_quat_lanes(const sn_vec3_lanes *degrees, sn_euler_order order, sn_quat_lanes *out);

/* Gives candidates for sn_euler_settle. At gimbal lock one of the angles is NaN. */
void sn_euler_from_quat_lanes(const sn_quat_lanes *rotations, sn_euler_order order, sn_vec3_lanes *out);

/* The other set of angles for a rotation has both outer ones half a turn away, so it cannot beat a set whose distances
 * add up to less than this. */
#define SN_SURELY_NEAREST 90

static inline double sn_nearest_turn(double degrees, double near) {
    return fabs(near - degrees) > 180 ? degrees + 360 * round((near - degrees) / 360) : degrees;
}

/* The other set of angles for the same rotation. */
static inline sn_vec3 sn_euler_flipped(sn_vec3 v, int middle_axis) {
    return sn_v3(180 + (middle_axis == 0 ? -v.x : v.x), 180 + (middle_axis == 1 ? -v.y : v.y),
                 180 + (middle_axis == 2 ? -v.z : v.z));
}

/* Adds whole turns to a candidate, flipped or not, so that it is what sn_euler_from_quat gives for `near`. False if it
 * stays too far from `near` to be sure of that. */
static inline bool sn_euler_settle(sn_vec3 *candidate, sn_vec3 near) {
    double x = sn_nearest_turn(candidate->x, near.x), y = sn_nearest_turn(candidate->y, near.y),
           z = sn_nearest_turn(candidate->z, near.z);
    *candidate = sn_v3(x, y, z);
    return fabs(x - near.x) + fabs(y - near.y) + fabs(z - near.z) < SN_SURELY_NEAREST;
}
