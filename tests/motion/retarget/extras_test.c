#include "support/retargeting.h"

#include "support/check.h"
#include "support/humanoid.h"

static sn_scene *body_of_size(sn_arena *arena, double size) {
    sn_scene *scene = make_humanoid(arena, adult_build());
    scene->space.metres_per_unit = size;
    add_above_hips(scene, "root", SN_NODE_JOINT);
    return scene;
}

static outcome with_component(sn_arena *arena, const sn_scene *source, const sn_scene *target, sn_component component) {
    sn_retarget_settings settings = {0};
    SN_PUSH(arena, settings.components, component);
    return retarget_with(arena, source, target, settings);
}

static sn_quat about(double x, double y, double z, double degrees) {
    return sn_q_axis_angle(sn_v3(x, y, z), degrees * SN_RADIANS);
}

static void add_tail(sn_scene *scene, const char *const *names, int count) {
    for (int i = 0; i < count; i++)
        add_joint_under(scene, names[i], i ? names[i - 1] : "Hips", sn_v3(0, 0, -0.1));
}

static void rotation_spreads_a_tail_over_more_joints(void **state) {
    const char *const theirs[] = {"TailA", "TailB"}, *const own[] = {"tail1", "tail2", "tail3", "tail4"};
    sn_scene *source = body_of_size(*state, 1), *target = body_of_size(*state, 1);
    add_tail(source, theirs, 2);
    add_tail(target, own, 4);
    key_ramp(source, "TailA", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 20, 0));
    key_ramp(source, "TailB", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 20, 0));
    outcome out =
        with_component(*state, source, target, (sn_component){SN_COMPONENT_ROTATION, "tail1..tail4", "TailA..TailB"});
    for (int i = 0; i < 4; i++)
        assert_q_near(joint_at(&out, 30, own[i])->rotation, about(0, 1, 0, 10 * (i + 1)), 1e-6);
    assert_near(sn_v3_distance(joint_at(&out, 30, "tail3")->position, joint_at(&out, 30, "tail4")->position), 0.1,
                1e-9);
}

static void parent_takes_place_and_turn_at_the_characters_size(void **state) {
    sn_scene *source = body_of_size(*state, 1), *target = body_of_size(*state, 2);
    add_joint_under(source, "Ball", NULL, sn_v3(0, 0, 0));
    add_joint_under(target, "orb", "Head", sn_v3(0, 0.3, 0));
    key_ramp(source, "Ball", SN_CHANNEL_TRANSLATION, sn_v3(0, 0.2, 2), sn_v3(1, 0.5, 3));
    key_ramp(source, "Ball", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(70, 0, 0));
    outcome out = with_component(*state, source, target, (sn_component){SN_COMPONENT_PARENT, "orb", "Ball"});
    assert_v3_near(joint_at(&out, 30, "orb")->position, sn_v3(2, 1, 6), 1e-6);
    assert_q_near(joint_at(&out, 30, "orb")->rotation, about(1, 0, 0, 70), 1e-6);
}

static void rigid_follows_markers_that_do_not_turn(void **state) {
    const char *const markers[] = {"M1", "M2", "M3"};
    const sn_vec3 places[] = {{{0.1, 0, 0}}, {{-0.1, 0.1, 0}}, {{0, -0.1, 0}}}, centre = {{0, 0, -0.2}};
    sn_scene *source = body_of_size(*state, 1), *target = body_of_size(*state, 1);
    for (int i = 0; i < 3; i++) {
        add_joint_under(source, markers[i], "Spine2", sn_v3_add(centre, places[i]));
        key_ramp(source, markers[i], SN_CHANNEL_TRANSLATION, sn_v3_add(centre, places[i]),
                 sn_v3_add(sn_v3(0, 0.05, -0.2), sn_q_rotate(about(0, 0, 1, 90), places[i])));
    }
    add_joint_under(target, "pack", "Spine2", sn_v3(0.02, 0, -0.3));
    outcome out = with_component(*state, source, target, (sn_component){SN_COMPONENT_RIGID, "pack", "M1, M2,M3"});
    sn_vec3 chest = joint_at(&out, 0, "Spine2")->position;
    assert_v3_near(joint_at(&out, 0, "pack")->position, sn_v3_add(chest, sn_v3(0.02, 0, -0.3)), 1e-6);
    assert_v3_near(joint_at(&out, 30, "pack")->position, sn_v3_add(chest, sn_v3(0, 0.07, -0.3)), 1e-4);
    assert_q_near(joint_at(&out, 30, "pack")->rotation, about(0, 0, 1, 90), 1e-3);
}

static void a_follower_moves_with_a_joint_that_is_named_by_its_role(void **state) {
    sn_scene *source = body_of_size(*state, 1), *target = body_of_size(*state, 1);
    key_ramp(source, "Head", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 90, 0));
    key_ramp(source, "Spine2", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 90, 0));
    add_joint_under(target, "lamp", "root", sn_v3(0, 1.5, 0.4));
    outcome out = with_component(*state, source, target, (sn_component){SN_COMPONENT_FOLLOW, "lamp", "chest"});
    assert_v3_near(joint_at(&out, 30, "lamp")->position, sn_v3(0.4, 1.5, 0), 1e-6);
}

static void a_namesake_moves_on_the_characters_own_socket(void **state) {
    sn_scene *source = body_of_size(*state, 1), *target = body_of_size(*state, 1.2);
    add_joint_under(source, "rig:Weapon", "RightHand", sn_v3(-0.08, 0, 0));
    add_joint_under(target, "weapon", "RightHand", sn_v3(-0.1, -0.025, 0));
    key_ramp(source, "Weapon", SN_CHANNEL_TRANSLATION, sn_v3(-0.08, 0, 0), sn_v3(-0.08, 0, 0.2));
    key_ramp(source, "Weapon", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(30, 0, 0));
    outcome out = retarget(*state, source, target);
    sn_vec3 from_hand = sn_v3_sub(joint_at(&out, 30, "weapon")->position, joint_at(&out, 30, "RightHand")->position);
    assert_v3_near(from_hand, sn_v3(-0.12, -0.03, 0.2), 1e-6);
    assert_q_near(joint_at(&out, 30, "weapon")->rotation, about(1, 0, 0, 30), 1e-6);
    outcome off = retarget_with(*state, source, target, (sn_retarget_settings){.without_helpers = true});
    assert_q_near(joint_at(&off, 30, "weapon")->rotation, sn_q_identity(), 1e-6);
}

static void a_loose_prop_is_in_the_hand_until_it_is_thrown(void **state) {
    body_build build = adult_build();
    build.arm = 0.75;
    sn_scene *source = body_of_size(*state, 1), *target = make_humanoid(*state, build);
    add_joint_under(source, "prop", "root", sn_v3(0, 0, 0));
    add_joint_under(target, "prop", NULL, sn_v3(0, 0, 0));
    sn_vec3 hand = sn_rest_pose(*state, source)[joint_named(source, "LeftHand")].position;
    key_ramp(source, "prop", SN_CHANNEL_TRANSLATION, hand, sn_v3(1, 1, 3));
    outcome out = retarget(*state, source, target);
    assert_v3_near(joint_at(&out, 0, "prop")->position, joint_at(&out, 0, "LeftHand")->position, 1e-6);
    assert_v3_near(joint_at(&out, 30, "prop")->position, sn_v3(1, 1, 3), 1e-6);
}

static void a_weapon_that_rests_at_the_origin_goes_to_its_hand(void **state) {
    sn_scene *source = body_of_size(*state, 1), *target = body_of_size(*state, 1);
    key_ramp(source, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(10, -60, 20));
    add_joint_under(target, "weapon_l", "root", sn_v3(0, 0, 0));
    add_joint_under(target, "interaction", "root", sn_v3(0, 0, 0));
    outcome out = retarget(*state, source, target);
    assert_v3_near(joint_at(&out, 30, "weapon_l")->position, joint_at(&out, 30, "LeftHand")->position, 1e-6);
    assert_q_near(joint_at(&out, 30, "weapon_l")->rotation, joint_at(&out, 30, "LeftHand")->rotation, 1e-6);
    assert_v3_near(joint_at(&out, 30, "interaction")->position, sn_v3(0, 0, 0), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(rotation_spreads_a_tail_over_more_joints),
        arena_test(parent_takes_place_and_turn_at_the_characters_size),
        arena_test(rigid_follows_markers_that_do_not_turn),
        arena_test(a_follower_moves_with_a_joint_that_is_named_by_its_role),
        arena_test(a_namesake_moves_on_the_characters_own_socket),
        arena_test(a_loose_prop_is_in_the_hand_until_it_is_thrown),
        arena_test(a_weapon_that_rests_at_the_origin_goes_to_its_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
