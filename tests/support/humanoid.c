#include "support/humanoid.h"

#include "base/text.h"
#include "support/check.h"

body_build adult_build(void) {
    return (body_build){
        .leg = 0.85, .ankle_height = 0.08, .hip_width = 0.18, .arm = 0.55, .spine_count = 3, .has_toes = true};
}

static int add(sn_scene *scene, const char *side, const char *name, int parent, sn_vec3 offset) {
    int node = sn_scene_add_node(scene, sn_text_format(scene->arena, "%s%s", side, name), parent,
                                 name[0] ? SN_NODE_JOINT : SN_NODE_TIP);
    scene->nodes.items[node].transform.translation = offset;
    return node;
}

static void add_tip(sn_scene *scene, int parent, sn_vec3 offset) {
    add(scene, sn_text_format(scene->arena, "%s_End", scene->nodes.items[parent].name), "", parent, offset);
}

static void add_fingers(sn_scene *scene, const char *side, int hand, sn_vec3 outward) {
    static const char *const names[] = {"Thumb", "Index", "Middle", "Ring", "Pinky"};
    for (int finger = 0; finger < SN_FINGER_COUNT; finger++) {
        sn_vec3 bone = finger == 0 ? sn_v3_add_scaled(sn_v3(0, 0, 0.02), outward, 0.02) : sn_v3_scale(outward, 0.03);
        sn_vec3 offset = sn_v3_add_scaled(sn_v3(0, 0, finger == 0 ? 0.03 : 0.05 - 0.02 * finger), outward,
                                          finger == 0 ? 0.025 : 0.09);
        int joint = hand;
        for (int i = 1; i <= 3; i++, offset = bone)
            joint = add(scene, side, sn_text_format(scene->arena, "Hand%s%d", names[finger], i), joint, offset);
        add_tip(scene, joint, bone);
    }
}

static void add_arm(sn_scene *scene, const body_build *build, const char *side, double sign, int parent, double rise) {
    sn_vec3 outward = sn_v3(sign * cos(build->arm_drop * SN_RADIANS), -sin(build->arm_drop * SN_RADIANS), 0);
    sn_vec3 forearm_bone = sn_v3_scale(outward, 0.47 * build->arm), half = sn_v3_scale(forearm_bone, 0.5);
    int collar = add(scene, side, "Shoulder", parent, sn_v3(sign * 0.03, rise, 0));
    int upper = add(scene, side, "Arm", collar, sn_v3(sign * 0.15, 0, 0));
    int forearm = add(scene, side, "ForeArm", upper, sn_v3_scale(outward, 0.53 * build->arm));
    int twist = build->twists == NO_TWISTS ? SN_NONE : add(scene, side, "ForeArmRoll", forearm, half);
    int hand = build->twists == TWISTS_IN_CHAIN ? add(scene, side, "Hand", twist, half)
                                                : add(scene, side, "Hand", forearm, forearm_bone);
    if (build->has_fingers)
        add_fingers(scene, side, hand, outward);
    else
        add_tip(scene, hand, sn_v3_scale(outward, 0.15));
}

static void add_leg(sn_scene *scene, const body_build *build, const char *side, double sign, int parent, double rise) {
    int thigh = add(scene, side, "UpLeg", parent, sn_v3(sign * build->hip_width / 2, rise, 0));
    int shin = add(scene, side, "Leg", thigh, sn_v3(0, -0.51 * build->leg, 0));
    int foot = add(scene, side, "Foot", shin, sn_v3(0, -0.49 * build->leg, 0));
    sn_vec3 to_toe = sn_v3(0, 0.015 - build->ankle_height, 0.14);
    if (build->has_toes)
        add_tip(scene, add(scene, side, "ToeBase", foot, to_toe), sn_v3(0, 0, 0.06));
    else
        add_tip(scene, foot, to_toe);
}

sn_scene *make_humanoid(sn_arena *arena, body_build build) {
    sn_scene *scene = sn_scene_new(arena);
    double vertebra = 0.36 / build.spine_count;
    int hips = add(scene, "", "Hips", SN_NONE, sn_v3(0, build.leg + build.ankle_height + 0.03, 0));
    int lowest = add(scene, "", "Spine", hips, sn_v3(0, vertebra, 0)), chest = lowest;
    for (int i = 1; i < build.spine_count; i++)
        chest = add(scene, "", sn_text_format(arena, "Spine%d", i), chest, sn_v3(0, vertebra, 0));
    int neck = add(scene, "", "Neck", chest, sn_v3(0, 0.17, 0));
    add_tip(scene, add(scene, "", "Head", neck, sn_v3(0, 0.1, 0)), sn_v3(0, 0.18, 0));
    for (int side = 0; side < 2; side++) {
        const char *word = side == SN_LEFT ? "Left" : "Right";
        double sign = side == SN_LEFT ? 1 : -1;
        add_arm(scene, &build, word, sign, build.is_max_biped ? neck : chest, build.is_max_biped ? -0.05 : 0.12);
        add_leg(scene, &build, word, sign, build.is_max_biped ? lowest : hips,
                build.is_max_biped ? -0.03 - vertebra : -0.03);
    }
    return scene;
}

int joint_named(const sn_scene *scene, const char *name) {
    sn_error err;
    int node = sn_scene_find_node(scene->arena, scene, name, &err);
    assert_ok(node != SN_NONE, err);
    return node;
}

void strip_names(sn_scene *scene) {
    for (int node = 0; node < scene->nodes.count; node++)
        scene->nodes.items[node].name = "";
}

sn_character characterized(sn_arena *arena, const sn_scene *scene) {
    sn_error err;
    sn_character character;
    assert_ok(sn_characterize(arena, scene, NULL, NULL, &character, &err), err);
    return character;
}

void key_ramp(sn_scene *scene, const char *joint, sn_channel channel, sn_vec3 from, sn_vec3 to) {
    static const sn_ticks times[] = {0, SN_TICKS_PER_SECOND};
    if (!scene->takes.count) sn_scene_add_take(scene, "ramp", times[0], times[1]);
    sn_track track = {.node = joint_named(scene, joint), .channel = channel};
    for (int axis = 0; axis < 3; axis++) {
        const double values[] = {from.at[axis], to.at[axis]};
        track.curves[axis] = sn_curve_linear(scene->arena, times, SN_COPY(scene->arena, double, values, 2), 2);
    }
    SN_PUSH(scene->arena, scene->takes.items[0].layers.items[0].tracks, track);
}

sn_poses poses_of(sn_arena *arena, const sn_scene *scene) {
    sn_error err;
    sn_frames frames;
    assert_ok(sn_take_frames(arena, &scene->takes.items[0], scene->rate, &frames, &err), err);
    return sn_poses_sample(arena, scene, &scene->takes.items[0], frames, NULL);
}

static sn_scene *with_axes(sn_arena *arena, const sn_scene *scene, const sn_quat *axes, bool keeps_rest_pose) {
    sn_scene *other = sn_scene_clone(arena, scene);
    unsigned char *channels = SN_ARRAY(arena, unsigned char, scene->nodes.count);
    for (int i = 0; i < other->nodes.count; i++) {
        sn_node *node = &other->nodes.items[i];
        sn_quat parent = node->parent == SN_NONE ? sn_q_identity() : axes[node->parent];
        node->transform.translation = sn_q_unrotate(parent, node->transform.translation);
        if (keeps_rest_pose)
            node->transform.rotation =
                sn_euler_from_quat(sn_q_relative(parent, axes[i]), node->transform.order, sn_v3(0, 0, 0));
        channels[i] = SN_COMMIT_ROTATION | (node->parent == SN_NONE ? SN_COMMIT_TRANSLATION : 0);
    }
    if (!scene->takes.count) return other;
    sn_poses poses = poses_of(arena, scene);
    for (int i = 0; i < poses.frames.count * poses.node_count; i++)
        poses.world[i].rotation = sn_q_mul(poses.world[i].rotation, axes[i % poses.node_count]);
    sn_poses_commit(other, &other->takes.items[0], &poses, channels);
    return other;
}

sn_scene *with_random_axes(sn_arena *arena, const sn_scene *scene, uint64_t seed) {
    sn_quat *axes = SN_ARRAY(arena, sn_quat, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        axes[node] = random_rotation(&seed);
    return with_axes(arena, scene, axes, true);
}

sn_scene *with_bones_along_x(sn_arena *arena, const sn_scene *scene) {
    sn_quat *axes = SN_ARRAY(arena, sn_quat, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        axes[node] = sn_q_identity();
    for (int i = scene->nodes.count - 1; i > 0; i--) {
        const sn_node *node = &scene->nodes.items[i];
        sn_vec3 bone = node->transform.translation;
        bool is_sideways = node->parent == 0 && fabs(bone.x) > 0; /* the hips point up the spine, not down a leg */
        if (!is_sideways)
            axes[node->parent] = sn_q_between_frames(sn_v3(1, 0, 0), sn_v3(0, 0, 1), bone,
                                                     fabs(bone.x) > fabs(bone.y) ? sn_v3(0, 0, 1) : sn_v3(1, 0, 0));
    }
    return with_axes(arena, scene, axes, false);
}
