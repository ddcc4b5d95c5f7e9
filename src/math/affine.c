#include "math/affine.h"

/* Unit axes that enclose less than this area or volume count as lying in one line or plane. */
#define COLLAPSED 1e-12

sn_affine sn_affine_identity(void) {
    return (sn_affine){.axes = {sn_v3(1, 0, 0), sn_v3(0, 1, 0), sn_v3(0, 0, 1)}};
}

sn_affine sn_affine_mul(const sn_affine *a, const sn_affine *b) {
    return (sn_affine){
        .axes = {sn_affine_vector(a, b->axes[0]), sn_affine_vector(a, b->axes[1]), sn_affine_vector(a, b->axes[2])},
        .origin = sn_affine_point(a, b->origin)};
}

double sn_affine_determinant(const sn_affine *m) {
    return sn_v3_dot(m->axes[0], sn_v3_cross(m->axes[1], m->axes[2]));
}

/* Gram-Schmidt from X on, which is continuous in the matrix. Axes that have collapsed are made up from the others,
 * right-handed. Returns a mask of those. */
static unsigned orthonormal_axes(const sn_affine *m, sn_vec3 axes[3]) {
    int found[2] = {0, 1}, count = 0;
    axes[0] = sn_v3(1, 0, 0);
    for (int axis = 0; axis < 3 && count < 2; axis++) {
        sn_vec3 direction = sn_v3_unit(m->axes[axis]);
        if (count) direction = sn_v3_reject(direction, axes[found[0]]);
        if (!(sn_v3_length(direction) > COLLAPSED)) continue;
        axes[axis] = count ? sn_v3_unit(direction) : direction;
        found[count++] = axis;
    }
    if (count < 2) {
        sn_affine identity = sn_affine_identity();
        found[1] = (found[0] + 1) % 3;
        axes[found[1]] = sn_q_rotate(sn_q_between(identity.axes[found[0]], axes[found[0]]), identity.axes[found[1]]);
    }
    int last = 3 - found[0] - found[1];
    axes[last] = sn_v3_cross(axes[(last + 1) % 3], axes[(last + 2) % 3]);
    bool has_volume = fabs(sn_v3_dot(axes[last], m->axes[last])) > COLLAPSED * sn_v3_length(m->axes[last]);
    return (count < 1 ? 1U << found[0] : 0) | (count < 2 ? 1U << found[1] : 0) | (has_volume ? 0 : 1U << last);
}

/* A cheap test that nearly every matrix passes: its unit axes enclose at least a thousandth of a cube. */
static bool clearly_has_volume(const sn_affine *m) {
    double volume = sn_affine_determinant(m), squares = 1e-6;
    for (int axis = 0; axis < 3; axis++)
        squares *= sn_v3_dot(m->axes[axis], m->axes[axis]);
    return volume * volume > squares && isnormal(squares);
}

bool sn_affine_near(const sn_affine *a, const sn_affine *b, double tolerance) {
    for (int column = 3; column >= 0; column--) {
        sn_vec3 gap = column == 3 ? sn_v3_sub(a->origin, b->origin) : sn_v3_sub(a->axes[column], b->axes[column]);
        if (!(sn_v3_dot(gap, gap) <= tolerance * tolerance)) return false;
    }
    return true;
}

sn_affine sn_affine_inverse(const sn_affine *m) {
    sn_vec3 stand_ins[3] = {0};
    unsigned collapsed = clearly_has_volume(m) ? 0 : orthonormal_axes(m, stand_ins);
    sn_affine whole = *m, inverse = {0};
    for (int axis = 0; axis < 3; axis++)
        if (collapsed >> axis & 1) whole.axes[axis] = stand_ins[axis];
    double reciprocal = 1 / sn_affine_determinant(&whole);
    if (!isfinite(reciprocal)) return inverse;
    for (int row = 0; row < 3; row++) {
        if (collapsed >> row & 1) continue;
        sn_vec3 across = sn_v3_scale(sn_v3_cross(whole.axes[(row + 1) % 3], whole.axes[(row + 2) % 3]), reciprocal);
        for (int column = 0; column < 3; column++)
            inverse.axes[column].at[row] = across.at[column];
        inverse.origin.at[row] -= sn_v3_dot(across, m->origin);
    }
    return inverse;
}

sn_affine sn_affine_from_columns(const double numbers[16]) {
    sn_affine m;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            m.axes[column].at[row] = numbers[4 * column + row];
        m.origin.at[row] = numbers[12 + row];
    }
    return m;
}

void sn_affine_to_columns(const sn_affine *m, double numbers[16]) {
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++)
            numbers[4 * column + row] = column < 3 ? m->axes[column].at[row] : m->origin.at[row];
        numbers[4 * column + 3] = column == 3;
    }
}

sn_trs sn_trs_identity(void) {
    return (sn_trs){.rotation = sn_q_identity(), .scale = sn_v3(1, 1, 1)};
}

sn_affine sn_affine_from_trs(const sn_trs *trs) {
    double x = trs->rotation.x, y = trs->rotation.y, z = trs->rotation.z, w = trs->rotation.w;
    sn_vec3 x_axis = sn_v3(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w));
    sn_vec3 y_axis = sn_v3(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w));
    sn_vec3 z_axis = sn_v3(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y));
    return (sn_affine){.axes = {sn_v3_scale(x_axis, trs->scale.x), sn_v3_scale(y_axis, trs->scale.y),
                                sn_v3_scale(z_axis, trs->scale.z)},
                       .origin = trs->position};
}

/* Starts from the quaternion's largest part, so that nothing is divided by a small number. */
static sn_quat rotation_of_axes(const sn_vec3 axes[3]) {
    double trace = axes[0].x + axes[1].y + axes[2].z;
    if (trace > 0)
        return sn_q_unit(sn_q(axes[1].z - axes[2].y, axes[2].x - axes[0].z, axes[0].y - axes[1].x, 1 + trace));
    int largest = axes[1].y > axes[0].x;
    if (axes[2].z > axes[largest].at[largest]) largest = 2;
    int next = (largest + 1) % 3, last = (largest + 2) % 3;
    sn_quat q = sn_q(0, 0, 0, axes[next].at[last] - axes[last].at[next]);
    q.at[largest] = 1 + 2 * axes[largest].at[largest] - trace;
    q.at[next] = axes[largest].at[next] + axes[next].at[largest];
    q.at[last] = axes[largest].at[last] + axes[last].at[largest];
    return sn_q_nearest(sn_q_unit(q), sn_q_identity());
}

sn_trs sn_affine_to_trs(const sn_affine *m) {
    const double rounding = 1e-14;
    double sign = sn_affine_determinant(m) < 0 ? -1 : 1;
    sn_trs trs = {.position = m->origin};
    sn_vec3 axes[3];
    for (int axis = 0; axis < 3; axis++) {
        trs.scale.at[axis] = sign * sn_v3_length(m->axes[axis]);
        axes[axis] = sn_v3_scale(m->axes[axis], 1 / trs.scale.at[axis]);
    }
    /* Nearly every matrix has its axes at right angles already. An axis of no length fails this, as NaN does. */
    double skew =
        fabs(sn_v3_dot(axes[0], axes[1])) + fabs(sn_v3_dot(axes[1], axes[2])) + fabs(sn_v3_dot(axes[2], axes[0]));
    if (!(skew < rounding && isfinite(trs.scale.x + trs.scale.y + trs.scale.z))) {
        sn_affine proper = {
            {sn_v3_scale(m->axes[0], sign), sn_v3_scale(m->axes[1], sign), sn_v3_scale(m->axes[2], sign)}};
        orthonormal_axes(&proper, axes);
    }
    trs.rotation = rotation_of_axes(axes);
    return trs;
}

double sn_affine_shear(const sn_affine *m) {
    sn_vec3 x = sn_v3_unit(m->axes[0]), y = sn_v3_unit(m->axes[1]), z = sn_v3_unit(m->axes[2]);
    return fmax(fabs(sn_v3_dot(x, y)), fmax(fabs(sn_v3_dot(y, z)), fabs(sn_v3_dot(z, x))));
}

/* The cofactors are the inverse transpose times the determinant, and exist for a flattened transform too. */
sn_vec3 sn_affine_normal(const sn_affine *m, sn_vec3 normal) {
    sn_affine cofactors = {.axes = {sn_v3_cross(m->axes[1], m->axes[2]), sn_v3_cross(m->axes[2], m->axes[0]),
                                    sn_v3_cross(m->axes[0], m->axes[1])}};
    double sign = sn_v3_dot(m->axes[0], cofactors.axes[0]) < 0 ? -1 : 1;
    return sn_v3_scale(sn_v3_unit(sn_affine_vector(&cofactors, normal)), sign);
}
