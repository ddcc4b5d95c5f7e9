#include "math/euler.h"

#include <stddef.h>

const char *const sn_euler_order_names[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx", NULL};

#include <assert.h>

/* Within about this many radians of gimbal lock, the split between the outer angles is only a float's rounding. */
#define GIMBAL_LOCK 1e-7

/* Both conversions work in the order's own axes: first, second, third. Where those are left-handed, the third axis
 * and its angle are negated, which makes every order XYZ. */
static const struct {
    int axes[3];  /* of each turn */
    int turns[3]; /* of each axis */
    double handedness;
} orders[] = {
    [SN_XYZ] = {{0, 1, 2}, {0, 1, 2}, 1},  [SN_XZY] = {{0, 2, 1}, {0, 2, 1}, -1}, [SN_YZX] = {{1, 2, 0}, {2, 0, 1}, 1},
    [SN_YXZ] = {{1, 0, 2}, {1, 0, 2}, -1}, [SN_ZXY] = {{2, 0, 1}, {1, 2, 0}, 1},  [SN_ZYX] = {{2, 1, 0}, {2, 1, 0}, -1},
};

int sn_euler_axis(sn_euler_order order, int turn) {
    return orders[order].axes[turn];
}

sn_euler_order sn_euler_order_of(int first_axis, int second_axis) {
    for (sn_euler_order order = SN_XYZ; order < SN_ZYX; order++)
        if (orders[order].axes[0] == first_axis && orders[order].axes[1] == second_axis) return order;
    assert(first_axis == 2 && second_axis == 1);
    return SN_ZYX;
}

static inline sn_vec3 to_order_axes(sn_vec3 v, sn_euler_order order) {
    const int *axes = orders[order].axes;
    return sn_v3(v.at[axes[0]], v.at[axes[1]], v.at[axes[2]] * orders[order].handedness);
}

static inline sn_vec3 from_order_axes(sn_vec3 v, sn_euler_order order) {
    const int *turns = orders[order].turns;
    /* Adding zero turns a negative zero positive. */
    const double parts[3] = {v.x + 0.0, v.y + 0.0, v.z * orders[order].handedness + 0.0};
    return sn_v3(parts[turns[0]], parts[turns[1]], parts[turns[2]]);
}

sn_quat sn_euler_to_quat(sn_vec3 degrees, sn_euler_order order) {
    if (sn_v3_is_zero(degrees)) return sn_q_identity();
    sn_vec3 half = sn_v3_scale(to_order_axes(degrees, order), SN_RADIANS / 2);
    double sx = sin(half.x), cx = cos(half.x), sy = sin(half.y), cy = cos(half.y), sz = sin(half.z), cz = cos(half.z);
    sn_vec3 v = from_order_axes(
        sn_v3(sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz, cx * cy * sz - sx * sy * cz), order);
    return sn_q(v.x, v.y, v.z, cx * cy * cz + sx * sy * sz);
}

static double nearest_turn(double degrees, double near) {
    return fabs(near - degrees) > 180 ? degrees + 360 * round((near - degrees) / 360) : degrees;
}

static inline sn_vec3 with_nearest_turns(sn_vec3 degrees, sn_vec3 near) {
    return sn_v3(nearest_turn(degrees.x, near.x), nearest_turn(degrees.y, near.y), nearest_turn(degrees.z, near.z));
}

/* With half angles a, b and c, the quaternion's parts pair up:
 *   (w - y, x + z) = (cos b - sin b) (cos(a + c), sin(a + c))
 *   (w + y, x - z) = (cos b + sin b) (cos(a - c), sin(a - c))
 * At gimbal lock one pair vanishes, and its angle is free to follow `near`. */
sn_vec3 sn_euler_from_quat(sn_quat q, sn_euler_order order, sn_vec3 near) {
    q = sn_q_nearest(q, sn_q_identity());
    sn_vec3 v = to_order_axes(sn_v3(q.x, q.y, q.z), order);
    near = to_order_axes(near, order);
    double sum_cos = q.w - v.y, sum_sin = v.x + v.z, gap_cos = q.w + v.y, gap_sin = v.x - v.z;
    double sum_size = sqrt(sum_cos * sum_cos + sum_sin * sum_sin);
    double gap_size = sqrt(gap_cos * gap_cos + gap_sin * gap_sin);
    double sum = atan2(sum_sin, sum_cos) / SN_RADIANS, gap = atan2(gap_sin, gap_cos) / SN_RADIANS;
    if (sum_size < GIMBAL_LOCK) sum = near.x - gap - remainder(near.x - near.z - 2 * gap, 360) / 2;
    if (gap_size < GIMBAL_LOCK) gap = near.x - sum - remainder(near.x + near.z - 2 * sum, 360) / 2;
    double middle = atan2(2 * (q.w * v.y - v.x * v.z), sum_size * gap_size) / SN_RADIANS;

    sn_vec3 plain = with_nearest_turns(sn_v3(sum + gap, middle, sum - gap), near);
    /* The other solution has both outer angles half a turn away, so it cannot beat one that is this near. */
    if (fabs(plain.x - near.x) + fabs(plain.y - near.y) + fabs(plain.z - near.z) < 90)
        return from_order_axes(plain, order);
    sn_vec3 flipped = with_nearest_turns(sn_v3(plain.x + 180, 180 - middle, plain.z + 180), near);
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
