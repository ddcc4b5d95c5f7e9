/* The arithmetic that euler.c and euler_lanes.c share. It works in the order's own axes: first, second, third. Where
 * those are left-handed, the third axis and its angle are negated, which makes every order XYZ. */
#pragma once

#include "math/degrees.h"
#include "math/euler.h"

typedef struct sn_order_axes {
    int axes[3];  /* of each turn */
    int turns[3]; /* of each axis */
    double handedness;
} sn_order_axes;

extern const sn_order_axes sn_euler_orders[];

/* Within about this many radians of gimbal lock, the split between the outer angles is only a float's rounding. */
#define SN_GIMBAL_LOCK 1e-7

static inline sn_quat sn_xyz_to_quat(sn_vec3 degrees) {
    sn_sine_pair x = sn_sine_and_cosine(degrees.x / 2), y = sn_sine_and_cosine(degrees.y / 2),
                 z = sn_sine_and_cosine(degrees.z / 2);
    double sx = x.sine, cx = x.cosine, sy = y.sine, cy = y.cosine, sz = z.sine, cz = z.cosine;
    return sn_q(sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz, cx * cy * sz - sx * sy * cz,
                cx * cy * cz + sx * sy * sz);
}

/* With half angles a, b and c, the quaternion's parts pair up:
 *   (w - y, x + z) = (cos b - sin b) (cos(a + c), sin(a + c))
 *   (w + y, x - z) = (cos b + sin b) (cos(a - c), sin(a - c))
 * At gimbal lock one pair vanishes, and its angle is free. */
typedef struct sn_xyz_pairs {
    double sum, gap, sum_size, gap_size;
    double middle; /* the whole second angle */
} sn_xyz_pairs;

static inline sn_xyz_pairs sn_xyz_pairs_of(sn_quat q) {
    double sign = q.w < 0 ? -1 : 1, x = q.x * sign, y = q.y * sign, z = q.z * sign, w = q.w * sign;
    double sum_cos = w - y, sum_sin = x + z, gap_cos = w + y, gap_sin = x - z;
    double sum_size = sqrt(sum_cos * sum_cos + sum_sin * sum_sin);
    double gap_size = sqrt(gap_cos * gap_cos + gap_sin * gap_sin);
    return (sn_xyz_pairs){sn_arctangent(sum_sin, sum_cos), sn_arctangent(gap_sin, gap_cos), sum_size, gap_size,
                          sn_arctangent(2 * (w * y - x * z), sum_size * gap_size)};
}
