#include "motion/hinge/hinge.h"

#include "motion/edit/pose_edit.h"
#include "motion/hinge/single_curve.h"
#include "solve/hinge.h"

/* How much more roll it is worth to leave the joint's axes as the rig has them. */
#define WORTH_OF_OWN_AXIS (5 * SN_RADIANS)
#define WORTH_OF_CHOSEN_AXIS (30 * SN_RADIANS)
#define ON_THE_BONE 0.02 /* of its length */

typedef SN_LIST(sn_joint_sample) sample_list;

static void add_samples(sn_arena *arena, const sn_scene *scene, const sn_poses *poses, const sn_hinge_joint *joint,
                        sample_list *samples) {
    int parent = scene->nodes.items[joint->joint].parent;
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame), *own = &pose[joint->joint];
        SN_PUSH(arena, *samples,
                (sn_joint_sample){
                    sn_q_unrotate(pose[parent].rotation, sn_v3_sub(own->position, pose[joint->upper].position)),
                    sn_q_unrotate(own->rotation, sn_v3_sub(pose[joint->end].position, own->position)),
                    sn_q_relative(pose[parent].rotation, own->rotation)});
    }
}

static bool sample_takes(sn_arena *arena, const sn_scene *scene, const sn_hinge_joint *joints, int count,
                         sample_list *samples, sn_error *err) {
    bool *wanted = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int i = 0; i < count; i++)
        wanted[joints[i].end] = true;
    for (const sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        if (!sn_take_has_tracks(take)) continue;
        sn_arena *scratch = sn_arena_child(arena);
        sn_frames frames;
        if (!sn_take_frames(scratch, take, scene->rate, &frames, err)) return false;
        sn_poses poses = sn_poses_sample(scratch, scene, take, frames, wanted);
        for (int i = 0; i < count; i++)
            add_samples(arena, scene, &poses, &joints[i], &samples[i]);
        sn_arena_free(scratch);
    }
    return samples[0].count > 0 || sn_fail(err, SN_ERR_INPUT, "it holds no animation");
}

/* The rig's own hinges start from no rotation or, as in glTF, from the rest rotation. */
static sn_hinge fit(sn_arena *arena, const sn_scene *scene, const sn_hinge_joint *joint, sample_list samples) {
    const sn_transform *transform = &scene->nodes.items[joint->joint].transform;
    sn_quat pre = sn_euler_to_quat(transform->pre_rotation, SN_XYZ),
            post = sn_euler_to_quat(transform->post_rotation, SN_XYZ);
    sn_quat starts[] = {pre, sn_q_mul(pre, sn_euler_to_quat(transform->rotation, transform->order))};
    sn_hinge own[2 * 3];
    int own_count = 0;
    for (int start = 0; start < (sn_v3_is_zero(transform->rotation) ? 1 : 2); start++)
        for (int axis = 0; axis < 3; axis++)
            if (joint->axis == SN_NONE || joint->axis == axis)
                own[own_count++] = (sn_hinge){sn_q_rotate(starts[start], sn_v3_axis(axis)),
                                              sn_q_mul(starts[start], sn_q_inverse(post))};
    return sn_fit_hinge(arena, &(sn_hinge_search){samples.items, samples.count, joint->tolerance, own, own_count,
                                                  joint->axis == SN_NONE ? WORTH_OF_OWN_AXIS : WORTH_OF_CHOSEN_AXIS});
}

/* A bone before and after. What is on it swings along by the little that it moves, and does not roll. */
typedef struct bone_change {
    sn_vec3 old_start, old_bone, start;
    sn_quat swing;
} bone_change;

static bone_change change_of(sn_vec3 old_start, sn_vec3 old_end, sn_vec3 start, sn_vec3 end) {
    sn_vec3 old_bone = sn_v3_sub(old_end, old_start);
    return (bone_change){old_start, old_bone, start, sn_q_between(old_bone, sn_v3_sub(end, start))};
}

static void keep_on_bone(const sn_pose_edit *edit, const sn_hinge_joint *joint, const bone_change *bone, int node,
                         const sn_trs *old, sn_trs *pose) {
    sn_vec3 offset = sn_v3_sub(old[node].position, bone->old_start);
    double aside = sn_v3_length(sn_v3_reject(offset, sn_v3_unit(bone->old_bone)));
    bool leads_on = sn_hierarchy_contains(&edit->tree, node, joint->end);
    pose[node].rotation = sn_q_mul(bone->swing, old[node].rotation);
    /* A twist joint is on the bone but for rounding, which is not worth a translation curve. */
    if (leads_on || aside > ON_THE_BONE * sn_v3_length(bone->old_bone))
        pose[node].position = sn_v3_add(bone->start, sn_q_rotate(bone->swing, offset));
}

static void pose_limb(const sn_pose_edit *edit, const sn_hinge_joint *joint, sn_hinge_pose hinged, bool slides,
                      const sn_trs *old, sn_trs *pose) {
    const sn_hierarchy *tree = &edit->tree;
    sn_quat parent = old[tree->parent[joint->joint]].rotation, new_parent = sn_q_mul(parent, hinged.parent_turn);
    sn_quat turn = sn_q_mul(new_parent, sn_q_inverse(parent)), rotation = sn_q_mul(new_parent, hinged.rotation);
    sn_vec3 start = old[joint->upper].position, old_middle = old[joint->joint].position,
            old_end = old[joint->end].position;
    sn_vec3 middle = sn_v3_add(start, sn_q_rotate(turn, sn_v3_sub(old_middle, start)));
    sn_vec3 lower = sn_q_unrotate(old[joint->joint].rotation, sn_v3_sub(old_end, old_middle));
    sn_vec3 end = slides ? old_end : sn_v3_add(middle, sn_q_rotate(rotation, lower));
    if (slides) middle = old_middle;
    bone_change bones[] = {change_of(start, old_middle, start, middle), change_of(old_middle, old_end, middle, end)};
    pose[joint->upper].rotation = sn_q_mul(turn, old[joint->upper].rotation);
    for (int place = tree->place[joint->upper] + 1; place < tree->place[joint->upper] + tree->size[joint->upper];
         place++) {
        int node = tree->order[place], above = tree->parent[node];
        sn_pose_attach(pose, above, node, sn_pose_local(old, above, node));
        if (slides && (node == joint->joint || node == joint->end)) pose[node].position = old[node].position;
        bool hangs_on_limb = above != joint->end && sn_hierarchy_contains(tree, above, joint->end);
        if (node == joint->joint)
            pose[node].rotation = rotation;
        else if (!hangs_on_limb || edit->scene->nodes.items[node].kind == SN_NODE_TIP)
            continue;
        else if (node == joint->end)
            pose[node].rotation = old[node].rotation;
        else if (!sn_hierarchy_contains(tree, node, joint->joint))
            keep_on_bone(edit, joint, &bones[sn_hierarchy_contains(tree, joint->joint, node)], node, old, pose);
    }
}

/* Whether the limb's joints slide in their parents, as in a suit's export. No hinge fits that, but their translation
 * curves can take up what is left. */
static bool has_loose_joints(sample_list samples) {
    static const double LOOSE = 1e-4; /* metres */
    bool upper = false, lower = false;
    for (int i = 1; i < samples.count; i++) {
        upper |= sn_v3_distance(samples.items[i].upper, samples.items[0].upper) > LOOSE;
        lower |= sn_v3_distance(samples.items[i].lower, samples.items[0].lower) > LOOSE;
    }
    return upper && lower;
}

static void hinge_joint(sn_pose_edit *edit, sn_hinge_joint *joint, sn_hinge hinge, const unsigned char *moves) {
    sn_arena *scratch = sn_arena_child(edit->arena);
    sample_list samples = {0};
    add_samples(scratch, edit->scene, &edit->after, joint, &samples);
    const sn_hinge_pose *hinged =
        sn_follow_hinge(scratch, hinge, samples.items, samples.count, edit->step, joint->tolerance, joint->most_roll);
    bool slides = moves[joint->joint] & moves[joint->end] & SN_MOVES_POSITION && has_loose_joints(samples);
    sn_trs *old = SN_ARRAY_UNSET(scratch, sn_trs, edit->tree.count);
    const int *limb = edit->tree.order + edit->tree.place[joint->upper];
    for (int frame = 0; frame < edit->frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(&edit->after, frame);
        for (int i = 0; i < edit->tree.size[joint->upper]; i++)
            old[limb[i]] = pose[limb[i]];
        pose_limb(edit, joint, hinged[frame], slides, old, pose);
        joint->moved = fmax(joint->moved, sn_v3_distance(old[joint->joint].position, pose[joint->joint].position));
        joint->roll = fmax(joint->roll, sn_q_angle(hinged[frame].parent_turn, sn_q_identity()));
    }
    edit->channels[joint->joint] |= SN_COMMIT_ROTATION;
    sn_arena_free(scratch);
}

static bool hinge_takes(sn_arena *arena, sn_scene *scene, sn_hinge_joint *joints, int count, sn_error *err) {
    sample_list *samples = SN_ARRAY(arena, sample_list, count);
    if (!sample_takes(arena, scene, joints, count, samples, err)) return false;
    sn_hinge *hinges = SN_ARRAY_UNSET(arena, sn_hinge, count);
    for (int i = 0; i < count; i++)
        hinges[i] = fit(arena, scene, &joints[i], samples[i]);
    for (sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        if (!sn_take_has_tracks(take)) continue;
        sn_pose_edit edit;
        if (!sn_pose_edit_begin(&edit, scene, take, NULL, err)) return false;
        const unsigned char *moves = sn_pose_edit_moves(&edit, &edit.before);
        for (int i = 0; i < count; i++)
            hinge_joint(&edit, &joints[i], hinges[i], moves);
        sn_pose_edit_commit(&edit);
    }
    for (int i = 0; i < count; i++)
        joints[i].has_new_axes = sn_reduce_to_single_curve(scene, joints[i].joint, &joints[i].axis);
    return true;
}

bool sn_make_hinges(sn_scene *scene, sn_hinge_joint *joints, int count, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    bool done = hinge_takes(scratch, scene, joints, count, err);
    sn_arena_free(scratch);
    return done;
}
