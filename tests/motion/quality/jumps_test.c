#include "motion/quality/jumps.h"

#include "support/check.h"

enum { SHOULDER, ELBOW, WRIST, JOINT_COUNT, FRAME_COUNT = 61 };

static const double BONE = 0.3;

/* An arm along X that bends about Z by these angles, on a body that stands at `places`. */
typedef struct arm_motion {
    double shoulder[FRAME_COUNT], elbow[FRAME_COUNT];
    sn_vec3 places[FRAME_COUNT];
} arm_motion;

static sn_jump_subject subject_of(sn_arena *arena, const arm_motion *motion) {
    static const bool all[JOINT_COUNT] = {true, true, true};
    sn_scene *scene = sn_scene_new(arena);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        sn_scene_add_node(scene, "", joint - 1, SN_NODE_JOINT);
    sn_hierarchy *tree = SN_NEW(arena, sn_hierarchy);
    *tree = sn_hierarchy_of(arena, scene);
    sn_poses *poses = SN_NEW(arena, sn_poses);
    *poses = (sn_poses){{NULL, FRAME_COUNT}, JOINT_COUNT, SN_ARRAY(arena, sn_trs, FRAME_COUNT * JOINT_COUNT)};
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        sn_vec3 place = motion->places[frame];
        for (int joint = 0; joint < JOINT_COUNT; joint++) {
            sn_quat turn =
                sn_q_axis_angle(sn_v3(0, 0, 1), motion->shoulder[frame] + (joint > 0) * motion->elbow[frame]);
            sn_poses_frame(poses, frame)[joint] = (sn_trs){place, turn, sn_v3(1, 1, 1)};
            place = sn_v3_add(place, sn_q_rotate(turn, sn_v3(BONE, 0, 0)));
        }
    }
    return (sn_jump_subject){tree, poses, all, SN_NONE};
}

static arm_motion swinging(double phase, double period) {
    arm_motion motion;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        motion.shoulder[frame] = 0.4 * sin(phase + 2 * SN_PI * frame / period);
        motion.elbow[frame] = 0.6 + 0.3 * cos(phase + 2 * SN_PI * frame / period);
        motion.places[frame] = sn_v3(0, 1, 0.05 * frame);
    }
    return motion;
}

static sn_fault pops_of(sn_arena *arena, const arm_motion *motion) {
    sn_jump_subject subject = subject_of(arena, motion);
    sn_fault pops = {0};
    sn_find_pops(arena, &subject, &pops);
    return pops;
}

static void finds_a_jump_or_a_stray_frame_anywhere(void **state) {
    uint64_t seed = 7;
    for (int frame = 1; frame < FRAME_COUNT; frame++) {
        for (int is_stray = 0; is_stray < 2; is_stray++) {
            arm_motion motion = swinging(random_between(&seed, 0, 6), 40);
            double angle = random_between(&seed, 0.3, 1.2), chord = 2 * BONE * sin(angle / 2);
            for (int later = frame; later < (is_stray ? frame + 1 : FRAME_COUNT); later++)
                motion.elbow[later] += angle;
            sn_fault pops = pops_of(*state, &motion);
            assert_int_equal(pops.node, ELBOW);
            assert_int_equal(pops.frame, frame);
            assert_near(pops.amount, chord, 0.05 * chord);
        }
    }
}

static void finds_a_body_that_teleports(void **state) {
    arm_motion motion = swinging(0, 40);
    for (int frame = 20; frame < FRAME_COUNT; frame++)
        motion.places[frame].x += 0.25;
    sn_fault pops = pops_of(*state, &motion);
    assert_true(pops.node == SHOULDER && pops.frame == 20);
    assert_near(pops.amount, 0.25, 1e-9);
}

static void passes_fast_motion_and_sudden_stops(void **state) {
    for (int period = 5; period < 60; period++) {
        arm_motion motion = swinging(period, period);
        assert_near(pops_of(*state, &motion).amount, 0, 0.002);
    }
    arm_motion bouncing = swinging(0, 40), punch = bouncing;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        bouncing.places[frame].y = 0.2 * fabs(frame - 30.4);
        punch.elbow[frame] = 2 * sn_smoothstep(20, 23, frame);
    }
    assert_near(pops_of(*state, &bouncing).amount, 0, 0.002);
    assert_near(pops_of(*state, &punch).amount, 0, 0.002);
}

static sn_fault seam_of(sn_arena *arena, const arm_motion *motion) {
    sn_jump_subject subject = subject_of(arena, motion);
    sn_fault seam = {0};
    sn_find_seam(arena, &subject, &seam);
    return seam;
}

static void measures_a_seam_by_either_convention(void **state) {
    for (int period = FRAME_COUNT - 1; period <= FRAME_COUNT; period++) {
        arm_motion motion = swinging(0.7, period);
        assert_near(seam_of(*state, &motion).amount, 0, 1e-9);
        for (int frame = 0; frame < FRAME_COUNT; frame++)
            motion.elbow[frame] += 0.5 * sn_smoothstep(10, 50, frame);
        sn_fault seam = seam_of(*state, &motion);
        assert_true(seam.node == ELBOW && seam.frame == FRAME_COUNT - 1);
        assert_near(seam.amount, 2 * BONE * sin(0.25), 0.007);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(finds_a_jump_or_a_stray_frame_anywhere),
        arena_test(finds_a_body_that_teleports),
        arena_test(passes_fast_motion_and_sudden_stops),
        arena_test(measures_a_seam_by_either_convention),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
