#include "support/retargeting.h"

#include "support/animals.h"
#include "support/check.h"
#include "support/humanoid.h"

static const char *const paws[] = {"LeftPaw", "LeftWrist", "RightPaw", "RightWrist"};

static void stretch(sn_scene *scene, const char *joint, double factor) {
    sn_vec3 *bone = &scene->nodes.items[joint_named(scene, joint)].transform.translation;
    *bone = sn_v3_scale(*bone, factor);
}

static sn_scene *long_dog(sn_arena *arena) {
    sn_scene *scene = make_dog(arena);
    stretch(scene, "Spine", 1.5);
    stretch(scene, "Chest", 1.5);
    scene->space.metres_per_unit = 0.5;
    return scene;
}

static void paws_stay_planted_under_a_longer_back(void **state) {
    sn_scene *source = make_dog(*state);
    key_stepping(source, paws, 4, 0.3);
    const sn_scene *target = long_dog(*state);
    outcome out = retarget(*state, source, with_random_axes(*state, target, 5));
    const sn_trs *rest = sn_rest_pose(*state, target);
    for (int i = 0; i < 4; i++) {
        int touch = 30 + 6 * (i + 1), paw = joint_named(target, paws[i]);
        for (int frame = touch + 2; frame <= touch + 16; frame++) {
            assert_v3_near(joint_at(&out, frame, paws[i])->position, joint_at(&out, touch + 2, paws[i])->position,
                           0.001);
            assert_near(joint_at(&out, frame, paws[i])->position.y, rest[paw].position.y, 0.004);
        }
        assert_near(joint_at(&out, touch + 39, paws[i])->position.z - joint_at(&out, touch + 9, paws[i])->position.z,
                    0.15, 0.002);
        assert_true(joint_at(&out, touch + 24, paws[i])->position.y > rest[paw].position.y + 0.015);
    }
    assert_near(out.report.slide, 0, 0.001);
}

static void the_hock_bends_back_and_the_knee_forward(void **state) {
    sn_scene *source = make_dog(*state);
    key_stepping(source, paws, 4, 0.3);
    outcome out = retarget(*state, source, long_dog(*state));
    const char *const leg[] = {"LeftThigh", "LeftShin", "LeftHock", "LeftPaw"};
    for (int frame = 0; frame < STEPPING_FRAMES; frame++) {
        sn_vec3 bones[3];
        for (int i = 0; i < 3; i++)
            bones[i] =
                sn_v3_direction(joint_at(&out, frame, leg[i])->position, joint_at(&out, frame, leg[i + 1])->position);
        assert_true(sn_v3_cross(bones[0], bones[1]).x > 0);
        if (frame > 0)
            assert_q_near(joint_at(&out, frame, "LeftShin")->rotation, joint_at(&out, frame - 1, "LeftShin")->rotation,
                          15 * SN_RADIANS);
    }
    sn_vec3 shin = sn_v3_direction(joint_at(&out, 45, leg[1])->position, joint_at(&out, 45, leg[2])->position);
    assert_true(
        sn_v3_cross(shin, sn_v3_direction(joint_at(&out, 45, leg[2])->position, joint_at(&out, 45, leg[3])->position))
            .x < 0);
}

static void the_head_and_the_tail_turn_as_the_actors(void **state) {
    sn_scene *source = make_dog(*state);
    key_ramp(source, "Neck", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 40, 0));
    key_ramp(source, "Tail2", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, -30, 0));
    sn_scene *target = long_dog(*state);
    strip_names(target);
    outcome out = retarget(*state, source, target);
    const sn_trs *pose = sn_poses_frame(&out.after, 30);
    assert_q_near(pose[joint_named(source, "Head")].rotation, sn_q_axis_angle(sn_v3(0, 1, 0), 40 * SN_RADIANS), 1e-6);
    assert_q_near(pose[joint_named(source, "Tail2")].rotation, sn_q_axis_angle(sn_v3(0, 1, 0), -30 * SN_RADIANS), 1e-6);
}

static void a_long_tail_lies_on_the_ground(void **state) {
    sn_scene *source = make_dog(*state), *target = make_dog(*state);
    key_ramp(source, "Tail1", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(-70, 0, 0));
    stretch(target, "Tail2", 3);
    stretch(target, "Tail3", 3);
    outcome out = retarget(*state, source, target);
    for (int frame = 0; frame <= 30; frame++)
        assert_true(joint_at(&out, frame, "Tail3")->position.y > 0);
    assert_true(joint_at(&out, 30, "Tail3")->position.y < 0.1);
}

static void the_root_lies_between_the_pairs_of_legs(void **state) {
    sn_scene *source = make_dog(*state), *target = make_dog(*state);
    key_ramp(source, "Hips", SN_CHANNEL_TRANSLATION, sn_v3(4, 0.62, 0), sn_v3(4, 0.62, 2));
    add_above_hips(target, "root", SN_NODE_JOINT);
    outcome out = retarget(*state, source, target);
    sn_vec3 middle =
        sn_v3_lerp(joint_at(&out, 20, "LeftThigh")->position, joint_at(&out, 20, "RightArm")->position, 0.5);
    assert_v3_near(joint_at(&out, 20, "root")->position, sn_v3(4, 0, middle.z), 0.005);
}

static void six_legs_walk_too(void **state) {
    const char *const feet[] = {"LeftClaw1", "RightClaw2", "LeftClaw3", "RightClaw1", "LeftClaw2", "RightClaw3"};
    sn_scene *source = make_bug(*state, 3), *target = make_bug(*state, 3);
    key_stepping(source, feet, 6, 0.1);
    target->space.metres_per_unit = 2;
    outcome out = retarget(*state, source, target);
    for (int i = 0; i < SN_COUNT(feet); i++) {
        int touch = 30 + (int)ceil(30.0 * (i + 1) / 7);
        assert_v3_near(joint_at(&out, touch + 14, feet[i])->position, joint_at(&out, touch + 3, feet[i])->position,
                       0.003);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(paws_stay_planted_under_a_longer_back),    arena_test(the_hock_bends_back_and_the_knee_forward),
        arena_test(the_head_and_the_tail_turn_as_the_actors), arena_test(a_long_tail_lies_on_the_ground),
        arena_test(the_root_lies_between_the_pairs_of_legs),  arena_test(six_legs_walk_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
