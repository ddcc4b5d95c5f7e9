/* Poses: blending, matrices and skinning. A pose's quaternions may have any length. */
#include "clip_kernels.h"

size_t sn_rt_pose_size(int joint_count) {
    size_t size = (size_t)(joint_count > 0 ? joint_count : 1) * SN_RT_JOINT_FLOATS * sizeof(float);
    return (size + SN_RT_ALIGNMENT - 1) / SN_RT_ALIGNMENT * SN_RT_ALIGNMENT;
}

SN_RT_INLINE f4 unit(f4 rotation) {
    return f4_div(rotation, f4_sqrt(f4_dot(rotation, rotation)));
}

sn_rt_transform sn_rt_pose_joint(const sn_rt_pose *pose, int joint) {
    const float *slots = (const float *)pose + (size_t)joint * SN_RT_JOINT_FLOATS;
    sn_rt_transform out;
    f4_store(out.rotation, unit(f4_load(slots)));
    memcpy(out.position, slots + 4, sizeof out.position);
    memcpy(out.scale, slots + 8, sizeof out.scale);
    return out;
}

void sn_rt_pose_set_joint(sn_rt_pose *pose, int joint, const sn_rt_transform *transform) {
    float *slots = (float *)pose + (size_t)joint * SN_RT_JOINT_FLOATS;
    const float *position = transform->position, *scale = transform->scale;
    f4_store(slots, f4_load(transform->rotation));
    f4_store(slots + 4, f4_set(position[0], position[1], position[2], 0));
    f4_store(slots + 8, f4_set(scale[0], scale[1], scale[2], 0));
}

void sn_rt_rest_pose(const sn_rt_skeleton *skeleton, sn_rt_pose *out) {
    for (int joint = 0; joint < (int)skeleton->seal.joint_count; joint++)
        sn_rt_pose_set_joint(out, joint, &sn_rt_joint_records(skeleton)[joint].rest);
}

void sn_rt_blend(const sn_rt_skeleton *skeleton, const sn_rt_pose *a, const sn_rt_pose *b, float weight,
                 sn_rt_pose *out) {
    const float *from = (const float *)a, *to = (const float *)b;
    const f4 kept = f4_all(1 - weight), taken = f4_all(weight);
    float *mixed = (float *)out;
    for (size_t at = 0, end = (size_t)skeleton->seal.joint_count * SN_RT_JOINT_FLOATS; at < end;
         at += SN_RT_JOINT_FLOATS) {
        f4 first = unit(f4_load(from + at)), second = unit(f4_load(to + at));
        f4 short_way = f4_all(f4_first(f4_dot(first, second)) < 0 ? -weight : weight);
        f4_store(mixed + at, f4_weigh(first, kept, second, short_way));
        f4_store(mixed + at + 4, f4_weigh(f4_load(from + at + 4), kept, f4_load(to + at + 4), taken));
        f4_store(mixed + at + 8, f4_weigh(f4_load(from + at + 8), kept, f4_load(to + at + 8), taken));
    }
}

SN_RT_INLINE f4 row_times(const float *numbers, const f4 right[3]) {
    f4 row = f4_load(numbers);
    return f4_add(f4_weigh(f4_lane(row, 0), right[0], f4_lane(row, 1), right[1]),
                  f4_add(f4_mul(f4_lane(row, 2), right[2]), f4_only_last(row)));
}

SN_RT_INLINE void store_product(const sn_rt_matrix *left, const f4 right[3], sn_rt_matrix *out) {
    f4_store(out->rows[0], row_times(left->rows[0], right));
    f4_store(out->rows[1], row_times(left->rows[1], right));
    f4_store(out->rows[2], row_times(left->rows[2], right));
}

/* The rotation is I + 2 [v]x (w I + [v]x) / |q|^2, which needs no square root. */
SN_RT_INLINE void local_rows(const float *slots, f4 rows[3]) {
    f4 q = f4_load(slots), scale = f4_load(slots + 8), twice = f4_div(f4_add(q, q), f4_dot(q, q));
    f4 x = f4_lane(twice, 0), y = f4_lane(twice, 1), z = f4_lane(twice, 2);
    f4 u = f4_mul(f4_pick(q, 3, 2, 1, 0), f4_set(1, -1, 1, 1));
    f4 v = f4_mul(f4_pick(q, 2, 3, 0, 1), f4_set(1, 1, -1, 1));
    f4 w = f4_mul(f4_pick(q, 1, 0, 3, 2), f4_set(-1, 1, 1, 1));
    rows[0] = f4_with_last(f4_mul(f4_add(f4_sub(f4_mul(y, w), f4_mul(z, v)), f4_set(1, 0, 0, 0)), scale), slots + 4);
    rows[1] = f4_with_last(f4_mul(f4_add(f4_sub(f4_mul(z, u), f4_mul(x, w)), f4_set(0, 1, 0, 0)), scale), slots + 5);
    rows[2] = f4_with_last(f4_mul(f4_add(f4_sub(f4_mul(x, v), f4_mul(y, u)), f4_set(0, 0, 1, 0)), scale), slots + 6);
}

void sn_rt_model_pose(const sn_rt_skeleton *skeleton, const sn_rt_pose *pose, const sn_rt_matrix *root,
                      sn_rt_matrix *out) {
#ifdef SN_RT_AVX2
    if (SN_RT_HAS_AVX2()) {
        sn_rt_model_pose_avx2(skeleton, (const float *)pose, root, out);
        return;
    }
#endif
    const int32_t *parents = sn_rt_parents(skeleton);
    for (size_t joint = 0, count = skeleton->seal.joint_count; joint < count; joint++) {
        f4 rows[3];
        local_rows((const float *)pose + joint * SN_RT_JOINT_FLOATS, rows);
        if (parents[joint] >= 0 || root) {
            store_product(parents[joint] >= 0 ? &out[parents[joint]] : root, rows, &out[joint]);
        } else {
            f4_store(out[joint].rows[0], rows[0]);
            f4_store(out[joint].rows[1], rows[1]);
            f4_store(out[joint].rows[2], rows[2]);
        }
    }
}

void sn_rt_palette(const sn_rt_matrix *joints, const sn_rt_matrix *inverse_binds, int count, sn_rt_matrix *out) {
#ifdef SN_RT_AVX2
    if (SN_RT_HAS_AVX2()) {
        sn_rt_palette_avx2(joints, inverse_binds, count, out);
        return;
    }
#endif
    for (int joint = 0; joint < count; joint++) {
        const sn_rt_matrix *bind = &inverse_binds[joint];
        const f4 rows[3] = {f4_load(bind->rows[0]), f4_load(bind->rows[1]), f4_load(bind->rows[2])};
        store_product(&joints[joint], rows, &out[joint]);
    }
}

bool sn_rt_vertices_fit(const sn_rt_vertex *vertices, size_t count, int joint_count) {
    for (size_t vertex = 0; vertex < count; vertex++)
        for (int influence = 0; influence < 4; influence++)
            if (vertices[vertex].joints[influence] >= joint_count) return false;
    return true;
}

SN_RT_INLINE f4 weighed_row(const sn_rt_matrix *palette, const uint16_t joints[4], f4 weights, int row) {
    return f4_add(f4_weigh(f4_load(palette[joints[0]].rows[row]), f4_lane(weights, 0),
                           f4_load(palette[joints[1]].rows[row]), f4_lane(weights, 1)),
                  f4_weigh(f4_load(palette[joints[2]].rows[row]), f4_lane(weights, 2),
                           f4_load(palette[joints[3]].rows[row]), f4_lane(weights, 3)));
}

void sn_rt_skin(const sn_rt_matrix *palette, const sn_rt_vertex *vertices, size_t count, sn_rt_skinned_vertex *out) {
    size_t at = 0;
#ifdef SN_RT_AVX2
    if (SN_RT_HAS_AVX2()) at = sn_rt_skin_avx2(palette, vertices, count, out);
#endif
    for (; at < count; at++) {
        const float *numbers = (const float *)&vertices[at];
        const uint16_t *joints = vertices[at].joints;
        f4 point = f4_load(numbers), normal = f4_load(numbers + 3), weights = f4_load(numbers + 6), columns[4];
        const f4 rows[3] = {weighed_row(palette, joints, weights, 0), weighed_row(palette, joints, weights, 1),
                            weighed_row(palette, joints, weights, 2)};
        f4_columns(rows, columns);
        point = f4_add(f4_weigh(columns[0], f4_lane(point, 0), columns[1], f4_lane(point, 1)),
                       f4_add(f4_mul(columns[2], f4_lane(point, 2)), columns[3]));
        normal = f4_add(f4_weigh(columns[0], f4_lane(normal, 0), columns[1], f4_lane(normal, 1)),
                        f4_mul(columns[2], f4_lane(normal, 2)));
        float position[4];
        f4_store(position, point);
        f4_store((float *)&out[at] + 2, f4_pick(normal, 0, 0, 1, 2)); /* ends with the vertex, not past it */
        memcpy(out[at].position, position, sizeof out[at].position);
    }
}
