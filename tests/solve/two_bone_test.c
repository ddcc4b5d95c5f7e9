#include "solve/two_bone.h"

#include "support/check.h"

static void a_three_four_five_triangle(void **state) {
    (void)state;
    sn_two_bone limb = sn_two_bone_solve(sn_v3(0, 0, 0), sn_v3(5, 0, 0), 3, 4, sn_v3(1, 0, 9));
    assert_v3_near(limb.middle, sn_v3(1.8, 0, 2.4), 1e-12);
    assert_v3_near(limb.end, sn_v3(5, 0, 0), 1e-12);
}

static void bones_keep_their_lengths_for_any_goal(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        sn_vec3 root = random_vector(&seed, 1), goal = round % 10 ? random_vector(&seed, 1) : root;
        sn_vec3 bend = round % 7 ? random_vector(&seed, 1) : sn_v3_sub(goal, root);
        double upper = random_between(&seed, 0.1, 1), lower = round % 3 ? random_between(&seed, 0.1, 1) : upper;
        sn_two_bone limb = sn_two_bone_solve(root, goal, upper, lower, bend);
        assert_near(sn_v3_distance(root, limb.middle), upper, 1e-7);
        assert_near(sn_v3_distance(limb.middle, limb.end), lower, 1e-7);
        double span = sn_v3_distance(root, goal);
        assert_near(sn_v3_distance(limb.end, goal), fmax(fmax(span - upper - lower, fabs(upper - lower) - span), 0),
                    1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_three_four_five_triangle),
                                       cmocka_unit_test(bones_keep_their_lengths_for_any_goal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
