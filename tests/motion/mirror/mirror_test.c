#include "motion/edit/pose_edit.h"
#include "motion/mirror/mirror_op.h"
#include "scene/event_names.h"
#include "scene/sampler.h"
#include "support/animals.h"
#include "support/humanoid.h"
#include "support/motion_steps.h"
#include "support/scenes.h"

#define X sn_v3(1, 0, 0)
#define ZERO sn_v3(0, 0, 0)

static sn_scene *mirrored(const sn_scene *scene, const char *arguments) {
    return after_step(&sn_mirror_op, scene, arguments);
}

static int named_twin(const sn_scene *scene, int node) {
    return joint_named(scene, sn_event_name_mirrored(scene->arena, scene->nodes.items[node].name));
}

static void assert_same_poses(const sn_scene *a, const sn_scene *b) {
    sn_poses own = poses_of(a->arena, a), other = poses_of(a->arena, b);
    for (int i = 0; i < own.frames.count * own.node_count; i++) {
        assert_v3_near(own.world[i].position, other.world[i].position, 1e-5);
        assert_q_near(own.world[i].rotation, other.world[i].rotation, 1e-5);
        assert_v3_near(own.world[i].scale, other.world[i].scale, 1e-5);
    }
}

static void assert_reflects_and_returns(const sn_scene *scene) {
    const sn_scene *once = mirrored(scene, "{}");
    sn_poses before = poses_of(scene->arena, scene), after = poses_of(scene->arena, once);
    for (int frame = 0; frame < before.frames.count; frame++)
        for (int node = 0; node < before.node_count; node++)
            assert_v3_near(sn_poses_frame(&after, frame)[node].position,
                           sn_v3_reflect(sn_poses_frame(&before, frame)[named_twin(scene, node)].position, X), 1e-5);
    assert_same_poses(mirrored(once, "{}"), scene);
}

static sn_scene *writhing(sn_scene *scene, uint64_t seed) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].kind == SN_NODE_JOINT)
            key_ramp(scene, scene->nodes.items[node].name, SN_CHANNEL_EULER, random_vector(&seed, 10),
                     random_vector(&seed, 25));
    sn_vec3 hips = scene->nodes.items[0].transform.translation;
    key_ramp(scene, scene->nodes.items[0].name, SN_CHANNEL_TRANSLATION, hips, sn_v3_add(hips, sn_v3(0.5, 0, 1)));
    return scene;
}

static int add_slider(sn_scene *scene, int node, const char *name) {
    SN_PUSH(scene->arena, scene->nodes.items[node].properties, (sn_property){name, SN_PROPERTY_NUMBER});
    return scene->nodes.items[node].properties.count - 1;
}

static void key_value(sn_scene *scene, int node, sn_channel channel, int index, double value) {
    add_ramp(scene->arena, scene->takes.items[0].layers.items, node, channel, sn_v3(value, 0, 0), sn_v3(value, 0, 0))
        ->index = index;
}

static double value_at(const sn_scene *scene, int frame, int node, sn_channel channel, int index) {
    return sn_sampler_value(sn_sampler_new(scene->arena, scene, scene->takes.items), frame * SECOND / 30, node, channel,
                            index)
        .x;
}

static void a_pair_with_unrelated_axes_is_reflected_and_a_slider_keeps_its_sign(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    int face = add_joint_at(scene, "face", NULL, ZERO);
    int left = add_joint_at(scene, "lip_L", "face", sn_v3(2, 0, 0)),
        right = add_joint_at(scene, "lip_R", "face", sn_v3(-2, 0, 0));
    scene->nodes.items[left].transform.pre_rotation = sn_v3(10, 70, -40);
    scene->nodes.items[right].transform.rotation = sn_v3(-120, 5, 33);
    key_ramp(scene, "lip_R", SN_CHANNEL_TRANSLATION, sn_v3(-2, 0, 0), sn_v3(-1, 1, 1));
    add_slider(scene, left, "other");
    int on_left = add_slider(scene, left, "curl"), on_right = add_slider(scene, right, "curl");
    int smile_left = add_slider(scene, face, "smileLeft"), smile_right = add_slider(scene, face, "smileRight");
    key_value(scene, right, SN_CHANNEL_PROPERTY, on_right, 0.7);
    key_value(scene, face, SN_CHANNEL_PROPERTY, smile_left, -0.4);

    assert_reflects_and_returns(scene);
    const sn_scene *once = mirrored(scene, "{}");
    assert_v3_near(world_at(*state, once, SECOND)[left].origin, sn_v3(1, 1, 1), 1e-9);
    assert_near(value_at(once, 9, left, SN_CHANNEL_PROPERTY, on_left), 0.7, 0);
    assert_near(value_at(once, 9, right, SN_CHANNEL_PROPERTY, on_right), 0, 0);
    assert_near(value_at(once, 9, face, SN_CHANNEL_PROPERTY, smile_right), -0.4, 0);
    assert_near(value_at(mirrored(once, "{}"), 9, face, SN_CHANNEL_PROPERTY, smile_left), -0.4, 0);
}

static void any_body_is_reflected_on_any_axes(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        body_build build = adult_build();
        build.twists = (twist_joints)(seed % 3);
        build.has_fingers = true;
        build.arm_drop = 10.0 * (double)seed;
        build.is_max_biped = seed == 3;
        sn_scene *body = seed == 4 ? make_dog(*state) : seed == 5 ? make_bug(*state, 3) : make_humanoid(*state, build);
        assert_reflects_and_returns(with_random_axes(*state, writhing(body, seed), seed));
    }
}

static void an_uneven_rest_pose_makes_no_difference(void **state) {
    sn_scene *scene = writhing(make_humanoid(*state, adult_build()), 1);
    scene->nodes.items[joint_named(scene, "LeftArm")].transform.rotation = sn_v3(0, 0, -50);
    assert_reflects_and_returns(scene);
}

static void a_head_that_looks_aside_throughout_comes_to_look_the_other_way(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    key_ramp(scene, "Head", SN_CHANNEL_EULER, sn_v3(0, 30, 0), sn_v3(0, 30, 0));
    scene = with_bones_along_x(*state, scene);
    int head = joint_named(scene, "Head");
    assert_near(sn_q_angle(poses_of(*state, scene).world[head].rotation,
                           poses_of(*state, mirrored(scene, "{}")).world[head].rotation),
                60 * SN_RADIANS, 1e-6);
}

static void scales_face_joints_and_props_swap_too(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    static const placed_joint extras[] = {{"*Lid", "Head", 0.03, 1.7, 0.1}, {"Sword", NULL, 0, 0, 0}};
    add_joints(scene, extras, SN_COUNT(extras), "Left", "Right");
    sn_vec3 lid = scene->nodes.items[joint_named(scene, "LeftLid")].transform.translation;
    key_ramp(scene, "LeftLid", SN_CHANNEL_TRANSLATION, lid, sn_v3_add(lid, sn_v3(0.01, -0.02, 0)));
    key_ramp(scene, "Sword", SN_CHANNEL_TRANSLATION, sn_v3(-0.5, 1, 0), sn_v3(-0.2, 1.5, 0.4));
    key_ramp(scene, "RightArm", SN_CHANNEL_SCALE, sn_v3(1, 1, 1), sn_v3(1.5, 1, 1));
    assert_reflects_and_returns(scene);
}

static void an_ik_goal_stays_on_its_hand(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    int hand = joint_named(scene, "RightHand");
    int goal = add_joint_at(scene, "ik_hand_gun", NULL, sn_rest_pose(*state, scene)[hand].position);
    key_ramp(scene, "RightArm", SN_CHANNEL_EULER, ZERO, sn_v3(0, 60, 20));
    key_ramp(scene, "LeftArm", SN_CHANNEL_EULER, ZERO, sn_v3(0, 0, -70));
    sn_pose_edit edit;
    sn_error err;
    assert_ok(sn_pose_edit_begin(&edit, scene, scene->takes.items, NULL, &err), err);
    for (int frame = 0; frame < edit.frames.count; frame++)
        sn_poses_frame(&edit.after, frame)[goal] = sn_poses_frame(&edit.after, frame)[hand];
    sn_pose_edit_commit(&edit);
    const sn_affine *world = world_at(*state, mirrored(scene, "{'part': 'arms'}"), SECOND);
    assert_true(world[hand].origin.y < 1.1);
    assert_near(affine_distance(world[goal], world[hand]), 0, 1e-9);
}

static void the_upper_and_lower_body_make_the_whole(void **state) {
    const sn_scene *scene = writhing(make_humanoid(*state, adult_build()), 2);
    assert_same_poses(mirrored(mirrored(scene, "{'part': 'upper-body'}"), "{'part': 'lower-body'}"),
                      mirrored(scene, "{}"));
}

static double local_angle(const sn_scene *scene, const char *joint, int frame) {
    sn_sampler *sampler = sn_sampler_new(scene->arena, scene, scene->takes.items);
    return sn_q_angle(sn_sampler_rotation(sampler, frame * SECOND / 30, joint_named(scene, joint)), sn_q_identity()) /
           SN_RADIANS;
}

static void a_cast_changes_hands_in_its_ranges_while_the_legs_go_on(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    key_ramp(scene, "LeftUpLeg", SN_CHANNEL_EULER, ZERO, sn_v3(30, 0, 0));
    key_ramp(scene, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, -80, 0), sn_v3(0, -80, 0));
    sn_take *take = scene->takes.items;
    SN_PUSH(*state, take->events, (sn_event){"LeftFootstep", joint_named(scene, "LeftFoot"), 7 * SECOND / 30});
    SN_PUSH(*state, take->events, (sn_event){"cast_l", SN_NONE, 7 * SECOND / 30});
    SN_PUSH(*state, take->events, (sn_event){"spark", joint_named(scene, "LeftHand"), 15 * SECOND / 30});
    const sn_scene *after = mirrored(scene, "{'part': ['right-arm=5..8,24..26', 'left-arm=6..8'], 'blend': '4'}");

    const struct {
        int frame;
        double right, left;
    } expected[] = {{1, 0, 80}, {3, 40, 67.5}, {7, 80, 0}, {10, 40, 40}, {15, 0, 80}, {25, 80, 80}};
    for (int i = 0; i < SN_COUNT(expected); i++) {
        assert_near(local_angle(after, "RightArm", expected[i].frame), expected[i].right, 1e-6);
        assert_near(local_angle(after, "LeftArm", expected[i].frame), expected[i].left, 1e-6);
    }
    const sn_take *edited = after->takes.items;
    assert_int_equal(edited->layers.items[0].tracks.count, 3);
    assert_ptr_equal(edited->layers.items[0].tracks.items[0].curves[0],
                     take->layers.items[0].tracks.items[0].curves[0]);
    assert_int_equal(edited->events.count, 3);
    assert_string_equal(edited->events.items[0].name, "LeftFootstep");
    assert_string_equal(edited->events.items[1].name, "cast_r");
    assert_int_equal(edited->events.items[2].node, joint_named(scene, "LeftHand"));
    assert_string_equal(mirrored(scene, "{}")->takes.items[0].events.items[0].name, "RightFootstep");
}

static void blend_shapes_go_with_the_head(void **state) {
    sn_scene *scene = writhing(make_humanoid(*state, adult_build()), 3);
    int face = sn_scene_add_node(scene, "Face", SN_NONE, SN_NODE_PLAIN);
    sn_mesh *mesh = triangle_mesh(*state);
    sn_morph morphs[] = {mesh->morphs[0], mesh->morphs[0]};
    morphs[0].name = "blink_L";
    morphs[1].name = "blink_R";
    mesh->morphs = morphs;
    mesh->morph_count = 2;
    scene->nodes.items[face].mesh = mesh;
    key_value(scene, face, SN_CHANNEL_MORPH, 0, 1);
    assert_near(value_at(mirrored(scene, "{}"), 5, face, SN_CHANNEL_MORPH, 1), 1, 0);
    assert_near(value_at(mirrored(scene, "{'part': 'lower-body'}"), 5, face, SN_CHANNEL_MORPH, 1), 0, 0);
    const sn_scene *ranged = mirrored(scene, "{'part': 'head', 'range': '10..20', 'blend': '4'}");
    assert_near(value_at(ranged, 8, face, SN_CHANNEL_MORPH, 1), 0.5, 1e-9);
    assert_near(value_at(ranged, 15, face, SN_CHANNEL_MORPH, 0), 0, 0);
}

static void a_body_mirrored_for_a_while_keeps_its_course(void **state) {
    const sn_scene *scene = writhing(make_humanoid(*state, adult_build()), 4);
    sn_poses before = poses_of(*state, scene), after = poses_of(*state, mirrored(scene, "{'range': '15..25'}"));
    for (int frame = 0; frame < before.frames.count; frame++)
        assert_v3_near(sn_poses_frame(&after, frame)[0].position, sn_poses_frame(&before, frame)[0].position, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_pair_with_unrelated_axes_is_reflected_and_a_slider_keeps_its_sign),
        arena_test(any_body_is_reflected_on_any_axes),
        arena_test(an_uneven_rest_pose_makes_no_difference),
        arena_test(a_head_that_looks_aside_throughout_comes_to_look_the_other_way),
        arena_test(scales_face_joints_and_props_swap_too),
        arena_test(an_ik_goal_stays_on_its_hand),
        arena_test(the_upper_and_lower_body_make_the_whole),
        arena_test(a_cast_changes_hands_in_its_ranges_while_the_legs_go_on),
        arena_test(blend_shapes_go_with_the_head),
        arena_test(a_body_mirrored_for_a_while_keeps_its_course),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
