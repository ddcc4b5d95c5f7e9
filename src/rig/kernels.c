#include "rig/kernels.h"

#include "geom/noise.h"
#include "geom/nurbs.h"
#include "solve/two_bone.h"

/* The operands of an instruction, by type. */
#define N(i) (slots[at->in[i]])
#define V(i) (*(const sn_vec3 *)&N(i))
#define Q(i) (*(const sn_quat *)&N(i))
#define M(i) (*(const sn_affine *)&N(i))

typedef double type_n;
typedef sn_vec3 type_v;
typedef sn_quat type_q;
typedef sn_affine type_m;

static const double NO_DIRECTION = 1e-9;

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

static double ramp(double value, double from, double to) {
    return from == to ? value >= to : sn_clamp((value - from) / (to - from), 0, 1);
}

static sn_affine matrix_of(sn_vec3 position, sn_quat rotation, sn_vec3 scale) {
    return sn_affine_from_trs(&(sn_trs){position, rotation, scale});
}

static sn_affine moved_to(sn_affine matrix, sn_vec3 position) {
    matrix.origin = position;
    return matrix;
}

static sn_affine mixed(const sn_affine *a, const sn_affine *b, double share) {
    if (share == 0 || share == 1) return share == 0 ? *a : *b;
    sn_trs first = sn_affine_to_trs(a), second = sn_affine_to_trs(b);
    return matrix_of(sn_v3_lerp(first.position, second.position, share),
                     sn_q_slerp(first.rotation, second.rotation, share), sn_v3_lerp(first.scale, second.scale, share));
}

/* X along `direction`, and Y as near to `up` as that allows. */
static sn_affine frame_of(sn_vec3 position, sn_vec3 direction, sn_vec3 up) {
    sn_vec3 x = sn_v3_unit(direction);
    up = sn_v3_unit(up);
    if (sn_v3_is_zero(x)) x = sn_v3_is_zero(up) || up.x == 0 ? sn_v3(1, 0, 0) : sn_v3_perpendicular(up);
    sn_vec3 y = sn_v3_reject(up, x);
    y = sn_v3_length(y) > NO_DIRECTION ? sn_v3_unit(y) : sn_v3_perpendicular(x);
    return (sn_affine){{x, y, sn_v3_cross(x, y)}, position};
}

static sn_quat turn_about(sn_vec3 axis, double degrees) {
    return sn_v3_is_zero(axis) ? sn_q_identity() : sn_q_axis_angle(sn_v3_unit(axis), degrees * SN_RADIANS);
}

static sn_nurbs spline_in(const double *slots) {
    const sn_spline_header *header = (const sn_spline_header *)slots;
    sn_nurbs_axis u = {(int)header->u_count, (int)header->u_degree, (const double *)(header + 1)};
    sn_nurbs_axis v = {(int)header->v_count, (int)header->v_degree, u.knots + sn_nurbs_knot_count(u.count, u.degree)};
    return (sn_nurbs){u, v, v.knots + sn_nurbs_knot_count(v.count, v.degree)};
}

static sn_nurbs_sample sample(const double *slots, double u, double v) {
    sn_nurbs spline = spline_in(slots);
    return sn_nurbs_at(&spline, u, v);
}

/* Where a handle has no length the curve stands still, and its direction is that just beside. */
static sn_nurbs_sample moving_sample(const double *slots, double u, double v) {
    static const double NUDGE = 1e-4;
    sn_nurbs_sample found = sample(slots, u, v);
    if (sn_v3_length(found.along_u) < NO_DIRECTION)
        found.along_u = sample(slots, sn_clamp(u, 0, 1) + (u < 0.5 ? NUDGE : -NUDGE), v).along_u;
    return found;
}

static sn_affine frame_on_curve(sn_nurbs_sample at, sn_vec3 up) {
    return frame_of(at.position, at.along_u, up);
}

static sn_vec3 normal_of(sn_nurbs_sample at) {
    return sn_v3_unit(sn_v3_cross(at.along_v, at.along_u));
}

static sn_affine frame_on_surface(sn_nurbs_sample at) {
    return frame_of(at.position, at.along_u, normal_of(at));
}

/* The kernel's name, the language's, the operands, the result, and how it is made. */
/* clang-format off */
#define KERNELS(X) \
    X(add_n, "+", "nn", n, N(0) + N(1)) \
    X(add_v, "+", "vv", v, sn_v3_add(V(0), V(1))) \
    X(subtract_n, "-", "nn", n, N(0) - N(1)) \
    X(subtract_v, "-", "vv", v, sn_v3_sub(V(0), V(1))) \
    X(negate_n, "-", "n", n, -N(0)) \
    X(negate_v, "-", "v", v, sn_v3_scale(V(0), -1)) \
    X(times_n, "*", "nn", n, N(0) * N(1)) \
    X(times_m, "*", "mm", m, sn_affine_mul(&M(0), &M(1))) \
    X(times_nv, "*", "nv", v, sn_v3_scale(V(1), N(0))) \
    X(times_vn, "*", "vn", v, sn_v3_scale(V(0), N(1))) \
    X(times_v, "*", "vv", v, sn_v3_mul(V(0), V(1))) \
    X(times_q, "*", "qq", q, sn_q_mul(Q(0), Q(1))) \
    X(times_qv, "*", "qv", v, sn_q_rotate(Q(0), V(1))) \
    X(times_mv, "*", "mv", v, sn_affine_point(&M(0), V(1))) \
    X(divide_n, "/", "nn", n, finite_or_zero(N(0) / N(1))) \
    X(divide_v, "/", "vn", v, sn_v3_scale(V(0), finite_or_zero(1 / N(1)))) \
    X(modulo, "%", "nn", n, finite_or_zero(N(0) - N(1) * floor(N(0) / N(1)))) \
    X(power, "^", "nn", n, finite_or_zero(sn_pow(N(0), N(1)))) \
    X(less, "<", "nn", n, N(0) < N(1)) \
    X(at_most, "<=", "nn", n, N(0) <= N(1)) \
    X(greater, ">", "nn", n, N(0) > N(1)) \
    X(at_least, ">=", "nn", n, N(0) >= N(1)) \
    X(equal, "==", "nn", n, N(0) == N(1)) \
    X(both, "and", "nn", n, N(0) != 0 && N(1) != 0) \
    X(either, "or", "nn", n, N(0) != 0 || N(1) != 0) \
    X(opposite, "not", "n", n, N(0) == 0) \
    X(choose_n, "if", "nnn", n, N(0) != 0 ? N(1) : N(2)) \
    X(choose_m, "if", "nmm", m, N(0) != 0 ? M(1) : M(2)) \
    X(choose_v, "if", "nvv", v, N(0) != 0 ? V(1) : V(2)) \
    X(choose_q, "if", "nqq", q, N(0) != 0 ? Q(1) : Q(2)) \
    X(copy_n, "number", "n", n, N(0)) \
    X(sine, "sin", "n", n, sn_sin(N(0))) \
    X(cosine, "cos", "n", n, sn_cos(N(0))) \
    X(tangent, "tan", "n", n, sn_tan(N(0))) \
    X(arc_sine, "asin", "n", n, sn_asin(sn_clamp(N(0), -1, 1))) \
    X(arc_cosine, "acos", "n", n, sn_acos(sn_clamp(N(0), -1, 1))) \
    X(arc_tangent, "atan", "n", n, sn_atan(N(0))) \
    X(arc_tangent_2, "atan", "nn", n, sn_atan2(N(0), N(1))) \
    X(root, "sqrt", "n", n, sqrt(fmax(N(0), 0))) \
    X(exponential, "exp", "n", n, finite_or_zero(sn_exp(N(0)))) \
    X(logarithm, "log", "n", n, finite_or_zero(sn_log(N(0)))) \
    X(absolute, "abs", "n", n, fabs(N(0))) \
    X(sign, "sign", "n", n, (N(0) > 0) - (N(0) < 0)) \
    X(round_down, "floor", "n", n, floor(N(0))) \
    X(round_up, "ceil", "n", n, ceil(N(0))) \
    X(round_off, "round", "n", n, round(N(0))) \
    X(least, "min", "nn", n, fmin(N(0), N(1))) \
    X(most, "max", "nn", n, fmax(N(0), N(1))) \
    X(clamp, "clamp", "nnn", n, sn_clamp(N(0), N(1), N(2))) \
    X(ramp_n, "ramp", "nnn", n, ramp(N(0), N(1), N(2))) \
    X(ease, "ease", "nnn", n, sn_smoothstep(0, 1, ramp(N(0), N(1), N(2)))) \
    X(mix_n, "mix", "nnn", n, sn_lerp(N(0), N(1), N(2))) \
    X(mix_m, "mix", "mmn", m, mixed(&M(0), &M(1), N(2))) \
    X(mix_v, "mix", "vvn", v, sn_v3_lerp(V(0), V(1), N(2))) \
    X(mix_q, "mix", "qqn", q, sn_q_slerp(Q(0), Q(1), N(2))) \
    X(noise_n, "noise", "n", n, sn_noise(sn_v3(N(0), 0, 0))) \
    X(noise_v, "noise", "v", n, sn_noise(V(0))) \
    X(vector, "vector", "nnn", v, sn_v3(N(0), N(1), N(2))) \
    X(copy_v, "vector", "v", v, V(0)) \
    X(x_of_v, ".x", "v", n, V(0).x) \
    X(y_of_v, ".y", "v", n, V(0).y) \
    X(z_of_v, ".z", "v", n, V(0).z) \
    X(dot, "dot", "vv", n, sn_v3_dot(V(0), V(1))) \
    X(cross, "cross", "vv", v, sn_v3_cross(V(0), V(1))) \
    X(length, "length", "v", n, sn_v3_length(V(0))) \
    X(distance, "distance", "vv", n, sn_v3_distance(V(0), V(1))) \
    X(unit, "unit", "v", v, sn_v3_unit(V(0))) \
    X(reject, "reject", "vv", v, sn_v3_reject(V(0), sn_v3_unit(V(1)))) \
    X(angle_q, "angle", "qq", n, sn_q_angle(Q(0), Q(1)) / SN_RADIANS) \
    X(angle_v, "angle", "vv", n, sn_v3_angle(V(0), V(1)) / SN_RADIANS) \
    X(rotate_xyz, "rotate", "nnn", q, sn_euler_to_quat(sn_v3(N(0), N(1), N(2)), SN_XYZ)) \
    X(rotate_v, "rotate", "v", q, sn_euler_to_quat(V(0), SN_XYZ)) \
    X(rotate_about, "rotate", "vn", q, turn_about(V(0), N(1))) \
    X(quaternion, "quaternion", "nnnn", q, sn_q_unit(sn_q(N(0), N(1), N(2), N(3)))) \
    X(copy_q, "rotation", "q", q, Q(0)) \
    X(between, "between", "vv", q, sn_q_between(V(0), V(1))) \
    X(twist, "twist", "qv", n, sn_q_twist_angle(Q(0), sn_v3_unit(V(1))) / SN_RADIANS) \
    X(angles, "angles", "q", v, sn_euler_from_quat(Q(0), SN_XYZ, sn_v3(0, 0, 0))) \
    X(inverse_m, "inverse", "m", m, sn_affine_inverse(&M(0))) \
    X(inverse_q, "inverse", "q", q, sn_q_inverse(Q(0))) \
    X(copy_m, "matrix", "m", m, M(0)) \
    X(matrix_q, "matrix", "q", m, matrix_of(sn_v3(0, 0, 0), Q(0), sn_v3(1, 1, 1))) \
    X(matrix_v, "matrix", "v", m, moved_to(sn_affine_identity(), V(0))) \
    X(matrix_vq, "matrix", "vq", m, matrix_of(V(0), Q(1), sn_v3(1, 1, 1))) \
    X(matrix_vqn, "matrix", "vqn", m, matrix_of(V(0), Q(1), sn_v3(N(2), N(2), N(2)))) \
    X(matrix_vqv, "matrix", "vqv", m, matrix_of(V(0), Q(1), V(2))) \
    X(translate_xyz, "translate", "nnn", m, moved_to(sn_affine_identity(), sn_v3(N(0), N(1), N(2)))) \
    X(translate_v, "translate", "v", m, moved_to(sn_affine_identity(), V(0))) \
    X(scale_n, "scale", "n", m, matrix_of(sn_v3(0, 0, 0), sn_q_identity(), sn_v3(N(0), N(0), N(0)))) \
    X(scale_xyz, "scale", "nnn", m, matrix_of(sn_v3(0, 0, 0), sn_q_identity(), sn_v3(N(0), N(1), N(2)))) \
    X(scale_v, "scale", "v", m, matrix_of(sn_v3(0, 0, 0), sn_q_identity(), V(0))) \
    X(move, "move", "mv", m, moved_to(M(0), V(1))) \
    X(direction, "direction", "mv", v, sn_affine_vector(&M(0), V(1))) \
    X(position_of, ".position", "m", v, M(0).origin) \
    X(rotation_of, ".rotation", "m", q, sn_affine_to_trs(&M(0)).rotation) \
    X(scale_of, ".scale", "m", v, sn_affine_to_trs(&M(0)).scale) \
    X(x_of_m, ".x_axis", "m", v, sn_v3_unit(M(0).axes[0])) \
    X(y_of_m, ".y_axis", "m", v, sn_v3_unit(M(0).axes[1])) \
    X(z_of_m, ".z_axis", "m", v, sn_v3_unit(M(0).axes[2])) \
    X(frame_v, "frame", "vvv", m, frame_of(V(0), V(1), V(2))) \
    X(frame_c, "frame", "cnv", m, frame_on_curve(moving_sample(&N(0), N(1), 0), V(2))) \
    X(frame_s, "frame", "snn", m, frame_on_surface(moving_sample(&N(0), N(1), N(2)))) \
    X(point_c, "point", "cn", v, sample(&N(0), N(1), 0).position) \
    X(point_s, "point", "snn", v, sample(&N(0), N(1), N(2)).position) \
    X(tangent_c, "tangent", "cn", v, sn_v3_unit(moving_sample(&N(0), N(1), 0).along_u)) \
    X(normal_s, "normal", "snn", v, normal_of(moving_sample(&N(0), N(1), N(2)))) \
    X(elbow, "elbow", "vvvnn", v, sn_two_bone_solve(V(0), V(1), fabs(N(3)), fabs(N(4)), sn_v3_sub(V(2), V(0))).middle)
/* clang-format on */

#define DEFINE_KERNEL(kernel, name, operands, result, expression)                                                      \
    static void run_##kernel(const sn_instruction *at, double *slots) {                                                \
        *(type_##result *)(slots + at->out) = (expression);                                                            \
    }
#define LIST_KERNEL(kernel, name, operands, result, expression) {name, operands, #result, run_##kernel},

KERNELS(DEFINE_KERNEL)

const sn_overload sn_overloads[] = {KERNELS(LIST_KERNEL)};
const int sn_overload_count = SN_COUNT(sn_overloads);

static bool is_within(const double *a, const double *b, int count, double tolerance) {
    for (int i = 0; i < count; i++)
        if (!(fabs(a[i] - b[i]) <= tolerance)) return false;
    return true;
}

/* What is within a file's rounding of rest stays at rest, so that it needs no keys. Controls below make up for it. */
static void reach_pin(sn_control_input *input, const sn_affine *frame) {
    static const double ROUNDING = 1e-6;
    sn_affine to_frame = sn_affine_inverse(frame), local = sn_affine_mul(&to_frame, &input->pin);
    sn_trs wanted = sn_affine_to_trs(&local), rest = sn_trs_identity();
    if (is_within(wanted.position.at, rest.position.at, 3, ROUNDING)) wanted.position = rest.position;
    if (is_within(wanted.rotation.at, rest.rotation.at, 3, ROUNDING / 2)) wanted.rotation = rest.rotation;
    if (is_within(wanted.scale.at, rest.scale.at, 3, 2 * ROUNDING)) wanted.scale = rest.scale;
    int locks = (int)input->locks;
    if (!(locks & SN_LOCK_TRANSLATE)) input->channels.position = wanted.position;
    if (!(locks & SN_LOCK_ROTATE)) input->channels.rotation = sn_q_nearest(wanted.rotation, input->channels.rotation);
    if (!(locks & SN_LOCK_SCALE)) input->channels.scale = wanted.scale;
    if (input->counts_turns != 0)
        input->angles = sn_euler_from_quat(input->channels.rotation, (sn_euler_order)input->order, input->angles);
}

static sn_affine placed(const sn_affine *frame, const sn_trs *channels) {
    sn_affine local = sn_affine_from_trs(channels);
    return sn_affine_mul(frame, &local);
}

/* A control that is at its pin already keeps its channels as they are. */
void sn_run_control(const sn_instruction *at, double *slots) {
    static const double THERE = 1e-11;
    sn_control_input *input = (sn_control_input *)&N(1);
    sn_affine *world = (sn_affine *)(slots + at->out);
    *world = placed(&M(0), &input->channels);
    if (input->is_pinned == 0 || sn_affine_near(world, &input->pin, THERE)) return;
    reach_pin(input, &M(0));
    *world = placed(&M(0), &input->channels);
}

void sn_run_weighted_point(const sn_instruction *at, double *slots) {
    *(sn_vec3 *)(slots + at->out) = sn_v3_scale(V(0), N(1));
    slots[at->out + 3] = N(1);
}

void sn_run_lengths(const sn_instruction *at, double *slots) {
    sn_nurbs curve = spline_in(&N(0));
    sn_nurbs_lengths(&curve, (int)N(1), slots + at->out);
}

void sn_run_along(const sn_instruction *at, double *slots) {
    slots[at->out] = sn_nurbs_parameter_at(&N(0), (int)N(1), N(2));
}

void sn_run_set_angles(const sn_instruction *at, double *slots) {
    sn_control_input *input = (sn_control_input *)(slots + at->out);
    input->angles = V(0);
    input->channels.rotation = sn_euler_to_quat(V(0), (sn_euler_order)input->order);
}
