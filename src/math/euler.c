#include "math/euler.h"

#include "math/euler_lanes.h"
#include "math/euler_steps.h"

#include <assert.h>
#include <stddef.h>

const char *const sn_euler_order_names[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx", NULL};

const sn_order_axes sn_euler_orders[] = {
    [SN_XYZ] = {{0, 1, 2}, {0, 1, 2}, 1},  [SN_XZY] = {{0, 2, 1}, {0, 2, 1}, -1}, [SN_YZX] = {{1, 2, 0}, {2, 0, 1}, 1},
    [SN_YXZ] = {{1, 0, 2}, {1, 0, 2}, -1}, [SN_ZXY] = {{2, 0, 1}, {1, 2, 0}, 1},  [SN_ZYX] = {{2, 1, 0}, {2, 1, 0}, -1},
};

int sn_euler_axis(sn_euler_order order, int turn) {
    return sn_euler_orders[order].axes[turn];
}

sn_euler_order sn_euler_order_of(int first_axis, int second_axis) {
    for (sn_euler_order order = SN_XYZ; order < SN_ZYX; order++)
        if (sn_euler_orders[order].axes[0] == first_axis && sn_euler_orders[order].axes[1] == second_axis) return order;
    assert(first_axis == 2 && second_axis == 1);
    return SN_ZYX;
}

static inline sn_vec3 to_order_axes(sn_vec3 v, sn_euler_order order) {
    const int *axes = sn_euler_orders[order].axes;
    return sn_v3(v.at[axes[0]], v.at[axes[1]], v.at[axes[2]] * sn_euler_orders[order].handedness);
}

static inline sn_vec3 from_order_axes(sn_vec3 v, sn_euler_order order) {
    const int *turns = sn_euler_orders[order].turns;
    /* Adding zero turns a negative zero positive. */
    const double parts[3] = {v.x + 0.0, v.y + 0.0, v.z * sn_euler_orders[order].handedness + 0.0};
    return sn_v3(parts[turns[0]], parts[turns[1]], parts[turns[2]]);
}

sn_quat sn_euler_to_quat(sn_vec3 degrees, sn_euler_order order) {
    if (sn_v3_is_zero(degrees)) return sn_q_identity();
    sn_quat q = sn_xyz_to_quat(to_order_axes(degrees, order));
    sn_vec3 v = from_order_axes(sn_v3(q.x, q.y, q.z), order);
    return sn_q(v.x, v.y, v.z, q.w);
}

sn_vec3 sn_euler_from_quat(sn_quat q, sn_euler_order order, sn_vec3 near) {
    sn_vec3 v = to_order_axes(sn_v3(q.x, q.y, q.z), order);
    near = to_order_axes(near, order);
    sn_xyz_pairs pairs = sn_xyz_pairs_of(sn_q(v.x, v.y, v.z, q.w));
    double sum = pairs.sum, gap = pairs.gap;
    if (pairs.sum_size < SN_GIMBAL_LOCK) sum = near.x - gap - remainder(near.x - near.z - 2 * gap, 360) / 2;
    if (pairs.gap_size < SN_GIMBAL_LOCK) gap = near.x - sum - remainder(near.x + near.z - 2 * sum, 360) / 2;

    sn_vec3 plain = sn_v3(sum + gap, pairs.middle, sum - gap);
    if (sn_euler_settle(&plain, near)) return from_order_axes(plain, order);
    sn_vec3 flipped = sn_euler_flipped(sn_v3(plain.x, pairs.middle, plain.z), 1);
    sn_euler_settle(&flipped, near);
    return from_order_axes(sn_v3_distance(flipped, near) < sn_v3_distance(plain, near) ? flipped : plain, order);
}

sn_vec3 sn_euler_tidied(sn_vec3 degrees) {
    static const double QUARTER_TURN = 90, ROUNDING = 1e-4;
    for (int axis = 0; axis < 3; axis++) {
        double nearest = QUARTER_TURN * round(degrees.at[axis] / QUARTER_TURN) + 0.0;
        if (fabs(degrees.at[axis] - nearest) < ROUNDING) degrees.at[axis] = nearest;
    }
    return degrees;
}
