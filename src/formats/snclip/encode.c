#include "formats/snclip/encode.h"

#include "scene/hierarchy.h"
#include "scene/poses.h"

#include <string.h>

sn_clip_joints sn_clip_joints_of(sn_arena *arena, const sn_scene *scene, const bool *wanted) {
    if (!wanted) wanted = sn_joints_and_ancestors(arena, scene);
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    sn_clip_joints joints = {0};
    for (int place = 0; place < tree.count; place++)
        if (wanted[tree.order[place]]) SN_PUSH(arena, joints.nodes, tree.order[place]);
    return joints;
}

static int *parents_of(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints) {
    int *numbers = SN_ARRAY(arena, int, scene->nodes.count), *parents = SN_ARRAY(arena, int, joints.nodes.count);
    for (int joint = 0; joint < joints.nodes.count; joint++) {
        int above = scene->nodes.items[joints.nodes.items[joint]].parent;
        while (above != SN_NONE && !numbers[above])
            above = scene->nodes.items[above].parent;
        parents[joint] = above == SN_NONE ? SN_NONE : numbers[above] - 1;
        numbers[joints.nodes.items[joint]] = joint + 1;
    }
    return parents;
}

static void add_local(sn_buffer *out, const sn_trs *world, sn_clip_joints joints, int joint, int parent) {
    sn_trs local = world[joints.nodes.items[joint]];
    if (parent != SN_NONE) {
        sn_affine above = sn_affine_from_trs(&world[joints.nodes.items[parent]]), own = sn_affine_from_trs(&local);
        above = sn_affine_inverse(&above);
        own = sn_affine_mul(&above, &own);
        local = sn_affine_to_trs(&own);
    }
    float numbers[10];
    for (int at = 0; at < 4; at++)
        numbers[at] = (float)local.rotation.at[at];
    sn_v3_store(numbers + 4, local.position);
    sn_v3_store(numbers + 7, local.scale);
    sn_buffer_add(out, numbers, sizeof numbers);
}

static bool finish(sn_buffer *data, sn_bytes *out, sn_error *err) {
    if (data->size > UINT32_MAX) return sn_fail(err, SN_ERR_LIMIT, "the clip would pass 4 GB; split its take");
    memcpy(data->data, &(uint32_t){(uint32_t)data->size}, 4);
    *out = sn_buffer_bytes(data);
    return true;
}

bool sn_encode_skeleton(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints, sn_bytes *out, sn_error *err) {
    sn_buffer data = {.arena = arena}, names = {.arena = arena};
    int count = joints.nodes.count, *parents = parents_of(arena, scene, joints);
    const sn_trs *rest = sn_rest_pose(arena, scene);
    sn_buffer_add(&data, (int32_t[]){0, count}, 8);
    for (int joint = 0; joint < count; joint++) {
        const char *name = scene->nodes.items[joints.nodes.items[joint]].name;
        sn_buffer_add(&data, (int32_t[]){parents[joint], 8 + 48 * count + (int32_t)names.size}, 8);
        add_local(&data, rest, joints, joint, parents[joint]);
        sn_buffer_add(&names, name, strlen(name) + 1);
    }
    sn_buffer_add(&data, names.data, names.size);
    return finish(&data, out, err);
}

bool sn_encode_clip(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                    sn_clip_precision precision, sn_bytes *out, sn_error *err) {
    (void)precision;
    sn_frames frames;
    if (!sn_take_frames(arena, take, scene->rate, &frames, err)) return false;
    sn_poses poses = sn_poses_sample(arena, scene, take, frames, NULL);
    sn_buffer data = {.arena = arena};
    const int *parents = parents_of(arena, scene, joints);
    sn_buffer_add(&data, (int32_t[]){0, joints.nodes.count}, 8);
    sn_buffer_add(&data, (int64_t[]){frames.times[frames.count - 1] - frames.times[0], frames.count}, 16);
    for (int frame = 0; frame < frames.count; frame++)
        for (int joint = 0; joint < joints.nodes.count; joint++)
            add_local(&data, sn_poses_frame(&poses, frame), joints, joint, parents[joint]);
    return finish(&data, out, err);
}
