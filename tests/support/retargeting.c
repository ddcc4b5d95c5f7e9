#include "support/retargeting.h"

#include "motion/retarget/extras.h"
#include "support/check.h"
#include "support/humanoid.h"

outcome retarget_with(sn_arena *arena, const sn_scene *source, const sn_scene *target, sn_retarget_settings settings) {
    outcome out = {.actor = characterized(arena, source),
                   .character = characterized(arena, target),
                   .scene = sn_scene_clone(arena, target)};
    out.scene->takes.count = 0;
    sn_retarget_plan plan = sn_plan_retarget(arena, sn_skeleton_of(arena, source, &out.actor),
                                             sn_skeleton_of(arena, out.scene, &out.character), &settings);
    sn_error err;
    assert_ok(sn_plan_components(&plan, NULL, &err), err);
    sn_plan_helpers(&plan, NULL);
    assert_ok(sn_retarget_take(&plan, &source->takes.items[0], (sn_driven_parts){0}, out.scene, &out.report, &err),
              err);
    out.before = poses_of(arena, source);
    out.after = poses_of(arena, out.scene);
    assert_int_equal(out.after.frames.count, out.before.frames.count);
    return out;
}

outcome retarget(sn_arena *arena, const sn_scene *source, const sn_scene *target) {
    return retarget_with(arena, source, target, (sn_retarget_settings){0});
}

const sn_trs *joint_at(const outcome *out, int frame, const char *name) {
    return &sn_poses_frame(&out->after, frame)[joint_named(out->scene, name)];
}

int add_joint_under(sn_scene *scene, const char *name, const char *parent, sn_vec3 offset) {
    int node = sn_scene_add_node(scene, name, parent ? joint_named(scene, parent) : SN_NONE, SN_NODE_JOINT);
    scene->nodes.items[node].transform.translation = offset;
    return node;
}

int add_above_hips(sn_scene *scene, const char *name, sn_node_kind kind) {
    int top = joint_named(scene, "Hips"), node = sn_scene_add_node(scene, name, SN_NONE, kind);
    while (scene->nodes.items[top].parent != SN_NONE)
        top = scene->nodes.items[top].parent;
    scene->nodes.items[top].parent = node;
    return node;
}
