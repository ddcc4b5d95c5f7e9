#include "math/quat.h"

/* Below this angle a straight line and an arc agree to a double's precision. */
#define STRAIGHT_ARC 1e-6
/* Unit vectors whose sum or cross product is shorter than this define no plane. */
#define NO_PLANE 1e-9

static sn_vec3 vector_part(sn_quat q) {
    return sn_v3(q.x, q.y, q.z);
}

static sn_quat from_parts(sn_vec3 vector, double w) {
    return sn_q(vector.x, vector.y, vector.z, w);
}

sn_quat sn_q_axis_angle(sn_vec3 unit_axis, double angle) {
    return from_parts(sn_v3_scale(unit_axis, sn_sin(angle / 2)), sn_cos(angle / 2));
}

double sn_q_angle(sn_quat a, sn_quat b) {
    sn_quat between = sn_q_relative(a, b);
    return 2 * sn_atan2(sn_v3_length(vector_part(between)), fabs(between.w));
}

sn_quat sn_q_slerp(sn_quat a, sn_quat b, double t) {
    b = sn_q_nearest(b, a);
    double arc = sn_acos(fmin(sn_q_dot(a, b), 1));
    /* The common divisor, sin(arc), is left to the normalisation. */
    double a_share = arc < STRAIGHT_ARC ? 1 - t : sn_sin((1 - t) * arc);
    double b_share = arc < STRAIGHT_ARC ? t : sn_sin(t * arc);
    sn_quat mixed;
    for (int part = 0; part < 4; part++)
        mixed.at[part] = a.at[part] * a_share + b.at[part] * b_share;
    return sn_q_unit(mixed);
}

sn_quat sn_q_between(sn_vec3 from, sn_vec3 to) {
    from = sn_v3_unit(from);
    to = sn_v3_unit(to);
    if (sn_v3_is_zero(from) || sn_v3_is_zero(to)) return sn_q_identity();
    /* This equals (from x to, 1 + from . to), and stays precise where the two are nearly opposite. */
    sn_vec3 sum = sn_v3_add(from, to);
    if (sn_v3_length(sum) < NO_PLANE) return from_parts(sn_v3_perpendicular(from), 0);
    return sn_q_unit(from_parts(sn_v3_cross(from, sum), sn_v3_dot(sum, sum) / 2));
}

sn_quat sn_q_between_frames(sn_vec3 from, sn_vec3 from_side, sn_vec3 to, sn_vec3 to_side) {
    sn_quat swing = sn_q_between(from, to);
    sn_vec3 axis = sn_v3_unit(to);
    sn_vec3 side = sn_v3_reject(sn_q_rotate(swing, sn_v3_unit(from_side)), axis);
    sn_vec3 wanted = sn_v3_reject(sn_v3_unit(to_side), axis);
    if (sn_v3_is_zero(axis) || sn_v3_length(side) < NO_PLANE || sn_v3_length(wanted) < NO_PLANE) return swing;
    double twist = sn_atan2(sn_v3_dot(sn_v3_cross(side, wanted), axis), sn_v3_dot(side, wanted));
    return sn_q_mul(sn_q_axis_angle(axis, twist), swing);
}

double sn_q_twist_angle(sn_quat q, sn_vec3 unit_axis) {
    q = sn_q_nearest(q, sn_q_identity());
    return 2 * sn_atan2(sn_v3_dot(vector_part(q), unit_axis), fabs(q.w));
}

sn_vec3 sn_q_to_turn(sn_quat q) {
    return sn_v3_scale(sn_v3_unit(vector_part(q)), 2 * sn_atan2(sn_v3_length(vector_part(q)), q.w));
}

sn_quat sn_q_from_turn(sn_vec3 turn) {
    return sn_q_axis_angle(sn_v3_unit(turn), sn_v3_length(turn));
}
