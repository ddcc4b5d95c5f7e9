#include "motion/hinge/hinge_op.h"
#include "support/animals.h"
#include "support/humanoid.h"
#include "support/motion_steps.h"
#include "support/scenes.h"

enum { FRAMES = 5 };

/* An arm along X, whose elbow bends about Y and is `aside` degrees out of that plane. */
static sn_scene *arm(sn_arena *arena, const double bends[FRAMES], const double aside[FRAMES]) {
    sn_scene *scene = sn_scene_new(arena);
    add_joint_at(scene, "shoulder", NULL, sn_v3(0, 0, 0));
    int elbow = add_joint_at(scene, "elbow", "shoulder", sn_v3(0.3, 0, 0));
    add_joint_at(scene, "wrist", "elbow", sn_v3(0.6, 0, 0));
    scene->nodes.items[elbow].transform.order = SN_XZY;
    sn_take *take = sn_scene_add_take(scene, "bend", 0, (FRAMES - 1) * SECOND / 30);
    sn_frames frames;
    sn_error err;
    assert_ok(sn_take_frames(arena, take, scene->rate, &frames, &err), err);
    SN_PUSH(arena, take->layers.items[0].tracks,
            (sn_track){elbow, SN_CHANNEL_EULER,
                       .curves = {NULL, sn_curve_linear(arena, frames.times, bends, FRAMES),
                                  sn_curve_linear(arena, frames.times, aside, FRAMES)}});
    return scene;
}

/* Returns its axis. */
static int assert_one_curve(const sn_scene *scene, const char *joint) {
    const sn_layer *layer = scene->takes.items[0].layers.items;
    int curves = 0, axis = SN_NONE;
    for (const sn_track *track = layer->tracks.items; track < layer->tracks.items + layer->tracks.count; track++) {
        for (int part = 0;
             part < 4 && track->node == joint_named(scene, joint) && sn_channel_is_rotation(track->channel); part++) {
            curves += track->curves[part] != NULL;
            if (track->curves[part]) axis = part;
            if (!track->curves[part]) assert_near(track->constants[part], 0, 0);
        }
    }
    assert_int_equal(curves, 1);
    return axis;
}

/* Returns the largest roll of the shoulder, in degrees. */
static double assert_arm_stays(const sn_scene *scene, const sn_scene *hinged, double elbow_tolerance) {
    sn_poses before = poses_of(scene->arena, scene), after = poses_of(scene->arena, hinged);
    double roll = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const sn_trs *old = sn_poses_frame(&before, frame), *now = sn_poses_frame(&after, frame);
        assert_v3_near(now[1].position, old[1].position, elbow_tolerance);
        assert_v3_near(now[2].position, old[2].position, 1e-6);
        assert_q_near(now[2].rotation, old[2].rotation, 1e-6);
        roll = fmax(roll, sn_q_angle(now[0].rotation, old[0].rotation) / SN_RADIANS);
    }
    assert_one_curve(hinged, "elbow");
    return roll;
}

static void nothing_flips_through_straight_on_or_off_the_axis(void **state) {
    const double bends[][FRAMES] = {{20, 5, 0, 5, 20}, {20, 5, 0, -5, -20}},
                 asides[][FRAMES] = {{0}, {10, 10, 10, 10, 10}};
    for (int i = 0; i < 4; i++) {
        const sn_scene *scene = arm(*state, bends[i / 2], asides[i % 2]);
        assert_near(assert_arm_stays(scene, after_step(&sn_hinge_op, scene, "{'joint': 'elbow'}"), 1e-6), 0, 1e-3);
    }
}

static void noise_at_straight_does_not_spin_the_shoulder(void **state) {
    const double bends[] = {20, 5, 0, 5, 20}, aside[] = {1, -0.3, 0.15, 0.3, -1};
    const sn_scene *scene = arm(*state, bends, aside);
    assert_near(assert_arm_stays(scene, after_step(&sn_hinge_op, scene, "{'joint': 'elbow'}"), 0.001), 0, 5);
}

static void the_roll_can_be_limited_at_the_elbows_expense(void **state) {
    const double bends[] = {40, 20, 10, 20, 40}, aside[] = {0, 10, -10, -10, 0};
    const sn_scene *scene = arm(*state, bends, aside);
    assert_true(assert_arm_stays(scene, after_step(&sn_hinge_op, scene, "{'joint': 'elbow'}"), 0.001) > 20);
    assert_true(assert_arm_stays(scene, after_step(&sn_hinge_op, scene, "{'joint': 'elbow', 'max-roll': 10}"), 0.03) <
                11);
}

static void any_curve_can_be_chosen_and_the_rest_pose_stays(void **state) {
    const double bends[] = {90, 60, 30, 60, 120}, aside[] = {3, 5, -4, 0, 2};
    const sn_scene *scene = arm(*state, bends, aside);
    const char *const choices[] = {"{'joint': 'elbow=x'}", "{'joint': 'elbow', 'axis': 'y'}", "{'joint': 'elbow=Z'}"};
    for (int axis = 0; axis < 3; axis++) {
        const sn_scene *hinged = after_step(&sn_hinge_op, scene, choices[axis]);
        assert_true(assert_arm_stays(scene, hinged, 0.001) < 12);
        assert_int_equal(assert_one_curve(hinged, "elbow"), axis);
        assert_q_near(sn_rest_pose(*state, hinged)[1].rotation, sn_q_identity(), 1e-9);
        assert_int_equal(sn_transform_has_pre_or_post(&hinged->nodes.items[1].transform), axis != 1);
    }
}

static void twist_joints_and_other_children_stay_on_any_axes(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        body_build build = adult_build();
        build.twists = (twist_joints)(seed % 3);
        sn_scene *scene = make_humanoid(*state, build);
        add_joint_at(scene, "Shield", "LeftForeArm", sn_v3(0.55, 1.55, 0.1));
        uint64_t random = seed;
        key_ramp(scene, "LeftForeArm", SN_CHANNEL_EULER, sn_v3_add(sn_v3(0, -30, 0), random_vector(&random, 10)),
                 sn_v3(70, -80, 15));
        key_ramp(scene, "RightLeg", SN_CHANNEL_EULER, sn_v3(20, 10, 5),
                 sn_v3_add(sn_v3(90, 0, 0), random_vector(&random, 15)));
        scene = with_random_axes(*state, scene, seed);
        const sn_scene *hinged = after_step(&sn_hinge_op, scene, "{}");
        assert_one_curve(hinged, "LeftForeArm");
        assert_one_curve(hinged, "RightLeg");
        sn_poses before = poses_of(*state, scene), after = poses_of(*state, hinged);
        for (int i = 0; i < before.frames.count * before.node_count; i++) {
            int node = i % before.node_count;
            assert_v3_near(after.world[i].position, before.world[i].position, 0.0002);
            if (node != joint_named(scene, "LeftArm") && node != joint_named(scene, "LeftForeArm") &&
                node != joint_named(scene, "RightUpLeg") && node != joint_named(scene, "RightLeg"))
                assert_q_near(after.world[i].rotation, before.world[i].rotation, 0.001);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(nothing_flips_through_straight_on_or_off_the_axis),
        arena_test(noise_at_straight_does_not_spin_the_shoulder),
        arena_test(the_roll_can_be_limited_at_the_elbows_expense),
        arena_test(any_curve_can_be_chosen_and_the_rest_pose_stays),
        arena_test(twist_joints_and_other_children_stay_on_any_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
