#include "rig/puppet/capture.h"

#include "rig/puppet/frames.h"
#include "scene/sampler.h"

double sn_joint_miss(const sn_affine *a, const sn_affine *b) {
    static const double SHELL = 0.1;
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 gap = sn_v3_sub(a->axes[axis], b->axes[axis]);
        squares += sn_v3_dot(gap, gap);
    }
    return sn_v3_distance(a->origin, b->origin) + SHELL * sqrt(squares);
}

/* A joint that the take knows nothing of is left to what drives it. */
static sn_int_list controls_to_match(sn_arena *arena, const sn_puppet *puppet, const bool *left_out) {
    const sn_rig_node *nodes = puppet->rig->nodes.items;
    sn_map new_joints = {0};
    sn_int_list controls = {0};
    for (int i = 0; i < puppet->rig->nodes.count; i++)
        if (puppet->parts[i].is_new) sn_map_put(arena, &new_joints, nodes[i].world, i);
    for (int i = 0; i < puppet->rig->nodes.count; i++)
        if (nodes[i].match != SN_NONE && !left_out[i] && sn_map_get(&new_joints, nodes[i].match) == SN_NONE)
            SN_PUSH(arena, controls, i);
    return controls;
}

bool sn_puppet_capture(const sn_puppet *puppet, const sn_rig_state *state, const bool *left_out, sn_take *take,
                       double *miss, sn_error *err) {
    const sn_rig *rig = puppet->rig;
    sn_scene *scene = puppet->scene;
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_int_list controls = controls_to_match(scratch, puppet, left_out), joints = {0};
    bool *is_joint = SN_ARRAY(scratch, bool, scene->nodes.count);
    for (int i = 0; i < rig->nodes.count; i++)
        if (rig->nodes.items[i].kind == SN_RIG_JOINT) {
            SN_PUSH(scratch, joints, i);
            is_joint[puppet->parts[i].node] = true;
        }
    sn_sampler *sampler = sn_sampler_of_some(scratch, scene, take, is_joint);
    sn_affine *world = SN_ARRAY_UNSET(scratch, sn_affine, scene->nodes.count);
    sn_affine *wanted = SN_ARRAY_UNSET(scratch, sn_affine, joints.count);
    sn_control_recorder recorder = sn_control_recorder_new(puppet, frames);
    sn_frame_recorder frame_nodes = sn_frame_recorder_new(scratch, puppet, frames);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_sampler_world(sampler, frames.times[frame], world);
        sn_rig_set_time(state, sn_ticks_to_seconds(frames.times[frame] - take->start),
                        sn_ticks_to_seconds(take->stop - take->start));
        for (int i = 0; i < joints.count; i++) {
            int joint = joints.items[i];
            *sn_rig_world(state, joint) = wanted[i] =
                sn_puppet_to_rig(puppet, joint, &world[puppet->parts[joint].node]);
        }
        sn_rig_find_matches(state);
        for (int i = 0; i < controls.count; i++)
            sn_rig_pin(state, controls.items[i], sn_rig_match(state, controls.items[i]));
        sn_rig_evaluate(state);
        sn_record_controls(&recorder, frame, state);
        sn_record_frames(&frame_nodes, frame, state);
        for (int i = 0; i < joints.count; i++)
            if (!puppet->parts[joints.items[i]].is_new)
                *miss = fmax(*miss, sn_joint_miss(&wanted[i], sn_rig_world(state, joints.items[i])));
    }
    sn_recorder_commit(&recorder.recorder, take);
    sn_recorder_commit(&frame_nodes.recorder, take);
    sn_arena_free(scratch);
    return true;
}
