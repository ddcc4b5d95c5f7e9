#include "support/retargeting.h"

#include "support/check.h"
#include "support/humanoid.h"
#include "support/scenes.h"

/* Straight arms that start out to the sides and swing forward by these angles. At 93.13 degrees, wrists that are 55 cm
 * from shoulders 36 cm apart are 30 cm apart. */
static sn_scene *swinging_arms(sn_arena *arena, double from, double to) {
    sn_scene *scene = make_humanoid(arena, adult_build());
    key_ramp(scene, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, -from, 0), sn_v3(0, -to, 0));
    key_ramp(scene, "RightArm", SN_CHANNEL_EULER, sn_v3(0, from, 0), sn_v3(0, to, 0));
    return scene;
}

#define ON_A_RIFLE (90 + asin(0.03 / 0.55) / SN_RADIANS)

static sn_scene *long_armed(sn_arena *arena) {
    body_build build = adult_build();
    build.arm *= 1.2;
    build.arm_drop = 45;
    sn_scene *scene = make_humanoid(arena, build);
    scene->nodes.items[joint_named(scene, "LeftArm")].transform.translation.x += 0.05;
    scene->nodes.items[joint_named(scene, "RightArm")].transform.translation.x -= 0.05;
    add_above_hips(scene, "root", SN_NODE_JOINT);
    add_joint_under(scene, "ik_hand_root", "root", sn_v3(0, 0, 0));
    add_joint_under(scene, "ik_hand_gun", "ik_hand_root",
                    sn_rest_pose(arena, scene)[joint_named(scene, "RightHand")].position);
    return scene;
}

static double hands_apart(const outcome *out, int frame) {
    return sn_v3_distance(joint_at(out, frame, "LeftHand")->position, joint_at(out, frame, "RightHand")->position);
}

static void one_frame_on_a_rifle_keeps_its_grip_and_its_helper(void **state) {
    sn_scene *source = swinging_arms(*state, ON_A_RIFLE, ON_A_RIFLE);
    source->takes.items[0].stop = 0;
    outcome out = retarget(*state, source, long_armed(*state));
    assert_near(hands_apart(&out, 0), 0.3, 1e-4);
    assert_v3_near(joint_at(&out, 0, "ik_hand_gun")->position, joint_at(&out, 0, "RightHand")->position, 1e-6);

    outcome open =
        retarget_with(*state, source, long_armed(*state), (sn_retarget_settings){.without_finding_grips = true});
    assert_near(hands_apart(&open, 0), 0.46 - 0.06 * 1.2, 1e-6);
    assert_q_near(joint_at(&out, 0, "LeftHand")->rotation, joint_at(&open, 0, "LeftHand")->rotation, 1e-6);
    outcome small = retarget_with(*state, source, long_armed(*state), (sn_retarget_settings){.grip_scale = 0.5});
    assert_near(hands_apart(&small, 0), 0.15, 1e-4);
}

static void a_giant_holds_a_giants_rifle(void **state) {
    sn_scene *target = long_armed(*state);
    target->space.metres_per_unit = 3;
    outcome out = retarget(*state, swinging_arms(*state, ON_A_RIFLE, ON_A_RIFLE), target);
    assert_near(hands_apart(&out, 10), 0.3 * 3 * 1.2, 1e-3);
}

static void hands_that_hang_spread_or_pass_hold_nothing(void **state) {
    sn_scene *hanging = make_humanoid(*state, adult_build());
    key_ramp(hanging, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, -85), sn_v3(0, 0, -85));
    key_ramp(hanging, "RightArm", SN_CHANNEL_EULER, sn_v3(0, 0, 85), sn_v3(0, 0, 85));
    const sn_scene *sources[] = {hanging, swinging_arms(*state, 0, 0), swinging_arms(*state, 20, 95)};
    for (int i = 0; i < SN_COUNT(sources); i++)
        assert_int_equal(retarget(*state, sources[i], long_armed(*state)).report.grips.count, 0);
}

static void a_given_range_holds_and_eases_in_and_out(void **state) {
    sn_scene *source = swinging_arms(*state, ON_A_RIFLE, ON_A_RIFLE);
    key_ramp(source, "Head", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 20, 0));
    source->takes.items[0].stop *= 2;
    sn_retarget_settings settings = {.without_finding_grips = true};
    sn_range range;
    assert_true(sn_range_parse(*state, "20..30", &range));
    SN_PUSH(*state, settings.grips, range);
    outcome out = retarget_with(*state, source, long_armed(*state), settings);
    assert_true(out.report.grips.count == 1 && out.report.grips.items[0].first == 20 &&
                out.report.grips.items[0].last == 30);
    for (int frame = 1; frame <= 60; frame++) {
        if (frame >= 20 && frame <= 30) assert_near(hands_apart(&out, frame), 0.3, 1e-4);
        if (frame <= 10 || frame >= 40) assert_near(hands_apart(&out, frame), 0.388, 1e-6);
        assert_near(hands_apart(&out, frame), hands_apart(&out, frame - 1), 0.016);
        assert_v3_near(joint_at(&out, frame, "LeftForeArm")->position,
                       joint_at(&out, frame - 1, "LeftForeArm")->position, 0.02);
    }
}

/* Swings the left arm out to the side and back, within a fifth of a second, in the middle of two. */
static void add_jab(sn_scene *scene) {
    const sn_ticks times[] = {0, SECOND * 9 / 10, SECOND, SECOND * 11 / 10, 2 * SECOND};
    const double angles[] = {-ON_A_RIFLE, -ON_A_RIFLE, -20, -ON_A_RIFLE, -ON_A_RIFLE};
    sn_take *take = &scene->takes.items[0];
    take->stop = 2 * SECOND;
    take->layers.items[0].tracks.items[0].curves[1] = sn_curve_linear(
        scene->arena, SN_COPY(scene->arena, sn_ticks, times, 5), SN_COPY(scene->arena, double, angles, 5), 5);
}

static void a_jab_from_a_steady_guard_is_left_alone(void **state) {
    sn_scene *source = swinging_arms(*state, ON_A_RIFLE, ON_A_RIFLE);
    add_jab(source);
    outcome out = retarget(*state, source, long_armed(*state));
    outcome open =
        retarget_with(*state, source, long_armed(*state), (sn_retarget_settings){.without_finding_grips = true});
    assert_int_equal(out.report.grips.count, 2);
    for (int frame = 29; frame <= 31; frame++)
        assert_v3_near(joint_at(&out, frame, "LeftForeArm")->position, joint_at(&open, frame, "LeftForeArm")->position,
                       1e-6);
}

static void hands_far_apart_move_little_unless_the_grip_is_given(void **state) {
    sn_scene *source = swinging_arms(*state, 80, 80), *target = long_armed(*state);
    sn_retarget_settings settings = {.grip_scale = 0.5};
    outcome open = retarget_with(*state, source, target, (sn_retarget_settings){.without_finding_grips = true});
    outcome found = retarget_with(*state, source, target, settings);
    assert_near(hands_apart(&found, 10), hands_apart(&open, 10) - 0.25 * 0.66, 0.002);
    sn_range range;
    assert_true(sn_range_parse(*state, "start..end", &range));
    SN_PUSH(*state, settings.grips, range);
    outcome given = retarget_with(*state, source, target, settings);
    assert_near(hands_apart(&given, 10), 0.5 * (0.36 + 2 * 0.55 * cos(80 * SN_RADIANS)), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(one_frame_on_a_rifle_keeps_its_grip_and_its_helper),
        arena_test(a_giant_holds_a_giants_rifle),
        arena_test(hands_that_hang_spread_or_pass_hold_nothing),
        arena_test(a_given_range_holds_and_eases_in_and_out),
        arena_test(a_jab_from_a_steady_guard_is_left_alone),
        arena_test(hands_far_apart_move_little_unless_the_grip_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
