#include "scene/placement.h"

static inline sn_quat with_pre_and_post(const sn_driver *driver, sn_quat rotation) {
    if (!driver->has_pre_or_post) return rotation;
    return sn_q_mul(sn_q_mul(driver->pre_rotation, rotation), sn_q_inverse(driver->post_rotation));
}

sn_driver sn_driver_of(const sn_scene *scene, const sn_mixer *mixer, int node) {
    const sn_transform *transform = &scene->nodes.items[node].transform;
    sn_driver driver = {
        .transform = transform,
        .translation = sn_mixer_find(mixer, node, SN_CHANNEL_TRANSLATION, 0),
        .rotation = sn_mixer_find(mixer, node, SN_CHANNEL_EULER, 0),
        .scale = sn_mixer_find(mixer, node, SN_CHANNEL_SCALE, 0),
        .pre_rotation = sn_euler_to_quat(transform->pre_rotation, SN_XYZ),
        .post_rotation = sn_euler_to_quat(transform->post_rotation, SN_XYZ),
        .has_pivots = sn_transform_has_pivots(transform),
        .has_pre_or_post = sn_transform_has_pre_or_post(transform),
    };
    driver.rest_rotation = with_pre_and_post(&driver, sn_euler_to_quat(transform->rotation, transform->order));
    return driver;
}

sn_vec3 sn_driver_pivot_shift(const sn_driver *driver, sn_quat rotation, sn_vec3 scale) {
    if (!driver->has_pivots) return sn_v3(0, 0, 0);
    const sn_transform *transform = driver->transform;
    sn_vec3 by_scale = sn_v3_sub(transform->scale_pivot, sn_v3_mul(scale, transform->scale_pivot));
    sn_vec3 from_pivot = sn_v3_sub(sn_v3_add(transform->scale_offset, by_scale), transform->rotation_pivot);
    return sn_v3_add(sn_v3_add(transform->rotation_offset, transform->rotation_pivot),
                     sn_q_rotate(rotation, from_pivot));
}

sn_trs sn_driver_local(const sn_driver *driver, sn_ticks time) {
    const sn_transform *rest = driver->transform;
    sn_trs local = {rest->translation, driver->rest_rotation, rest->scale};
    if (driver->translation) local.position = sn_mix_value(driver->translation, time, rest->translation);
    if (driver->scale) local.scale = sn_mix_value(driver->scale, time, rest->scale);
    if (driver->rotation)
        local.rotation =
            with_pre_and_post(driver, sn_mix_rotation(driver->rotation, time, rest->rotation, rest->order));
    if (driver->has_pivots)
        local.position = sn_v3_add(local.position, sn_driver_pivot_shift(driver, local.rotation, local.scale));
    return local;
}

static sn_affine rotation_matrix(sn_quat rotation) {
    return sn_affine_from_trs(&(sn_trs){.rotation = rotation, .scale = sn_v3(1, 1, 1)});
}

static sn_affine scaled_matrix(const sn_basis *basis, sn_vec3 scale) {
    if (!basis->is_stretched)
        return sn_affine_from_trs(&(sn_trs){.rotation = basis->rotation, .scale = sn_v3_scale(scale, basis->factor)});
    sn_affine matrix = basis->matrix;
    for (int axis = 0; axis < 3; axis++)
        matrix.axes[axis] = sn_v3_scale(matrix.axes[axis], scale.at[axis]);
    return matrix;
}

/* The inherit modes differ in whether the parent's scale acts before the child's rotation, after it, or not at all. */
static sn_vec3 scale_before_rotation(const sn_placement *parent, sn_inherit inherit) {
    return inherit == SN_INHERIT_MATRIX ? parent->scale : sn_v3(1, 1, 1);
}

static sn_vec3 scale_after_rotation(const sn_placement *parent, sn_inherit inherit) {
    if (inherit == SN_INHERIT_MATRIX) return sn_v3(1, 1, 1);
    return inherit == SN_INHERIT_SCALE_LAST ? parent->scale : parent->inherited_scale;
}

static bool stretches(const sn_basis *basis, sn_vec3 scale) {
    return basis->is_stretched || !sn_v3_is_even(scale);
}

sn_placement sn_placement_of_world(const sn_affine *change) {
    sn_trs parts = sn_affine_to_trs(change);
    return (sn_placement){.basis = {.rotation = parts.rotation, .factor = parts.scale.x},
                          .inherited_scale = sn_v3(1, 1, 1),
                          .scale = sn_v3(1, 1, 1)};
}

void sn_place_child(const sn_placement *parent, sn_inherit inherit, const sn_trs *local, sn_placement *child) {
    const sn_basis *above = &parent->basis;
    sn_vec3 offset = sn_v3_mul(parent->scale, local->position), before = scale_before_rotation(parent, inherit);
    offset = above->is_stretched ? sn_affine_vector(&above->matrix, offset)
                                 : sn_v3_scale(sn_q_rotate(above->rotation, offset), above->factor);
    child->position = sn_v3_add(parent->position, offset);
    child->inherited_scale = scale_after_rotation(parent, inherit);
    child->scale = sn_v3_mul(child->inherited_scale, local->scale);
    child->basis.is_stretched = stretches(above, before);
    if (child->basis.is_stretched) {
        sn_affine outer = scaled_matrix(above, before), turn = rotation_matrix(local->rotation);
        child->basis.matrix = sn_affine_mul(&outer, &turn);
    } else {
        child->basis.rotation = sn_q_mul(above->rotation, local->rotation);
        child->basis.factor = above->factor * before.x;
    }
}

sn_affine sn_placement_matrix(const sn_placement *placement) {
    sn_affine matrix = scaled_matrix(&placement->basis, placement->scale);
    matrix.origin = placement->position;
    return matrix;
}

/* A pose's scales all have one sign. Mixed signs are that and a half turn about the axis whose sign is the odd one. */
static inline sn_quat with_half_turn_of(sn_vec3 scale, sn_quat rotation) {
    bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    return x == y && y == z ? rotation : sn_q_mul(rotation, sn_q(y == z, x == z, x == y, 0));
}

sn_trs sn_placement_pose(const sn_placement *placement) {
    const sn_basis *basis = &placement->basis;
    sn_vec3 scale = placement->scale;
    if (!stretches(basis, scale))
        return (sn_trs){placement->position, basis->rotation, sn_v3_scale(scale, basis->factor)};
    sn_trs unscaled = basis->is_stretched ? sn_affine_to_trs(&basis->matrix)
                                          : (sn_trs){.rotation = basis->rotation,
                                                     .scale = sn_v3(basis->factor, basis->factor, basis->factor)};
    double sign = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0) ? -1 : 1;
    sn_vec3 sizes = sn_v3_scale(sn_v3(fabs(scale.x), fabs(scale.y), fabs(scale.z)), sign);
    return (sn_trs){placement->position, with_half_turn_of(scale, unscaled.rotation), sn_v3_mul(unscaled.scale, sizes)};
}

void sn_turn_child_to(const sn_placement *parent, sn_inherit inherit, sn_quat pose, sn_trs *local) {
    sn_vec3 before = scale_before_rotation(parent, inherit);
    pose = with_half_turn_of(sn_v3_mul(scale_after_rotation(parent, inherit), local->scale), pose);
    if (!stretches(&parent->basis, before)) {
        local->rotation = sn_q_relative(parent->basis.rotation, pose);
        return;
    }
    /* A pose's rotation comes from Gram-Schmidt: outer * local = pose * T for some triangular T. Then
     * inverse(outer) * pose = local * inverse(T), so the same process finds the local rotation exactly. */
    sn_affine outer = scaled_matrix(&parent->basis, before), inverse = sn_affine_inverse(&outer);
    sn_affine wanted = rotation_matrix(pose), inside = sn_affine_mul(&inverse, &wanted);
    local->rotation = sn_affine_to_trs(&inside).rotation;
}

void sn_move_child_to(const sn_placement *parent, sn_vec3 position, sn_trs *local) {
    const sn_basis *above = &parent->basis;
    sn_vec3 offset = sn_v3_sub(position, parent->position), scale = parent->scale;
    if (above->is_stretched) {
        sn_affine inverse = sn_affine_inverse(&above->matrix);
        offset = sn_affine_vector(&inverse, offset);
    } else {
        offset = sn_q_unrotate(above->rotation, offset);
        scale = sn_v3_scale(scale, above->factor);
    }
    for (int axis = 0; axis < 3; axis++)
        if (isnormal(scale.at[axis])) local->position.at[axis] = offset.at[axis] / scale.at[axis];
}
