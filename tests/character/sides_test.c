#include "character/symmetry.h"
#include "support/animals.h"
#include "support/check.h"
#include "support/humanoid.h"

static void names_pair_in_every_common_style(void **state) {
    const char *names[] = {"Smile_L",  "Smile_R",  "leftbrow",       "rightbrow",      "Lf_lid", "Rt_lid",
                           "a:paw_FL", "a:paw_FR", "eyeLookLeft.L",  "eyeLookRight.R", "lfemur", "rfemur",
                           "handl",    "handr",    "\xE5\xB7\xA6_1", "\xE5\x8F\xB3_1"};
    const int *twins = sn_pair_names(*state, names, SN_COUNT(names));
    for (int i = 0; i < SN_COUNT(names); i++)
        assert_int_equal(twins[i], i ^ 1);
}

static void chance_likenesses_do_not_pair(void **state) {
    const char *names[] = {"lock",  "rock", "a:ear_l", "b:ear_r", "toe_l",  "toe_l",
                           "toe_r", NULL,   "",        "Left:a",  "Right:a"};
    const int *twins = sn_pair_names(*state, names, SN_COUNT(names));
    for (int i = 0; i < SN_COUNT(names); i++)
        assert_int_equal(twins[i], i);
}

static sn_symmetry symmetry_of(sn_arena *arena, const sn_scene *scene) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    sn_character character = characterized(arena, scene);
    return sn_symmetry_of(arena, scene, &tree, &character);
}

static void nameless_nodes_pair_as_named_ones_do(void **state) {
    sn_scene *scenes[] = {make_humanoid(*state, adult_build()), make_dog(*state), make_bug(*state, 3)};
    static const placed_joint face[] = {{"*Eye", "Head", 0.03, 1.7, 0.08}, {"*Ear", "Head", 0.08, 1.68, 0}};
    add_joints(scenes[0], face, SN_COUNT(face), "Left", "Right");
    int socket = add_joint_at(scenes[0], "Socket", "RightForeArm", sn_v3(-0.5, 1.5, 0.1));
    for (int i = 0; i < SN_COUNT(scenes); i++) {
        const int *named = symmetry_of(*state, scenes[i]).twins;
        if (i == 0) assert_int_equal(named[joint_named(scenes[0], "LeftEar")], joint_named(scenes[0], "RightEar"));
        if (i == 0) assert_int_equal(named[socket], SN_NONE);
        strip_names(scenes[i]);
        assert_memory_equal(symmetry_of(*state, scenes[i]).twins, named, (size_t)scenes[i]->nodes.count * sizeof(int));
    }
}

static void a_symmetric_pose_is_its_own_image_on_any_axes(void **state) {
    sn_scene *scene = with_random_axes(*state, make_humanoid(*state, adult_build()), 5);
    sn_symmetry symmetry = symmetry_of(*state, scene);
    const sn_trs *rest = sn_rest_pose(*state, scene);
    for (int node = 0; node < scene->nodes.count; node++)
        assert_q_near(sn_mirrored_rotation(&symmetry, node, rest[symmetry.twins[node]].rotation, symmetry.normal),
                      rest[node].rotation, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(names_pair_in_every_common_style),
        arena_test(chance_likenesses_do_not_pair),
        arena_test(nameless_nodes_pair_as_named_ones_do),
        arena_test(a_symmetric_pose_is_its_own_image_on_any_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
