/* Rotations as unit quaternions. Angles are radians; in a product the right factor turns first. */
#pragma once

#include "math/vec.h"

typedef union sn_quat {
    struct {
        double x, y, z, w;
    };
    double at[4];
} sn_quat;

static inline sn_quat sn_q(double x, double y, double z, double w) {
    return (sn_quat){.x = x, .y = y, .z = z, .w = w};
}
static inline sn_quat sn_q_identity(void) {
    return sn_q(0, 0, 0, 1);
}
static inline sn_quat sn_q_inverse(sn_quat q) {
    return sn_q(-q.x, -q.y, -q.z, q.w);
}
static inline double sn_q_dot(sn_quat a, sn_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline sn_quat sn_q_mul(sn_quat a, sn_quat b) {
    return sn_q(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

/* `child` as seen from `parent`. */
static inline sn_quat sn_q_relative(sn_quat parent, sn_quat child) {
    return sn_q_mul(sn_q_inverse(parent), child);
}

static inline sn_vec3 sn_q_rotate(sn_quat q, sn_vec3 v) {
    sn_vec3 axis = sn_v3(q.x, q.y, q.z), twice = sn_v3_scale(sn_v3_cross(axis, v), 2);
    return sn_v3_add(sn_v3_add_scaled(v, twice, q.w), sn_v3_cross(axis, twice));
}

static inline sn_vec3 sn_q_unrotate(sn_quat q, sn_vec3 v) {
    return sn_q_rotate(sn_q_inverse(q), v);
}

/* The same rotation, with the sign that lies nearer to `near`. */
static inline sn_quat sn_q_nearest(sn_quat q, sn_quat near) {
    return sn_q_dot(q, near) < 0 ? sn_q(-q.x, -q.y, -q.z, -q.w) : q;
}

/* Zero gives the identity. */
static inline sn_quat sn_q_unit(sn_quat q) {
    double length = sqrt(sn_q_dot(q, q));
    return isnormal(length) ? sn_q(q.x / length, q.y / length, q.z / length, q.w / length) : sn_q_identity();
}

sn_quat sn_q_axis_angle(sn_vec3 unit_axis, double angle);
double sn_q_angle(sn_quat a, sn_quat b);            /* between two rotations, 0 to pi */
sn_quat sn_q_slerp(sn_quat a, sn_quat b, double t); /* the short way round */

/* The smallest rotation that takes one direction to another. Lengths do not matter; a zero gives the identity. */
sn_quat sn_q_between(sn_vec3 from, sn_vec3 to);

/* Takes `from` exactly to the direction of `to`, and `from_side` as near to `to_side` as that allows. */
sn_quat sn_q_between_frames(sn_vec3 from, sn_vec3 from_side, sn_vec3 to, sn_vec3 to_side);

/* The angle of the twist about a unit axis in q = swing * twist, from -pi to pi. */
double sn_q_twist_angle(sn_quat q, sn_vec3 unit_axis);

/* A rotation as its axis times its angle, and back. The sign of `q` counts: the angle runs from 0 to 2 pi. */
sn_vec3 sn_q_to_turn(sn_quat q);
sn_quat sn_q_from_turn(sn_vec3 turn);
