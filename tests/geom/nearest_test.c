#include "geom/nearest.h"

#include "support/check.h"

static void face_edge_and_corner_are_found_by_hand(void **state) {
    const sn_vec3 corners[] = {sn_v3(0, 0, 0), sn_v3(4, 0, 0), sn_v3(0, 4, 0),
                               sn_v3(9, 9, 9), sn_v3(9, 9, 9), sn_v3(9, 9, 9)};
    const sn_triangle_tree *tree = sn_triangle_tree_new(*state, corners, 2);
    assert_v3_near(sn_triangle_tree_nearest(tree, sn_v3(1, 2, 3)).shares, sn_v3(0.25, 0.25, 0.5), 1e-12);
    assert_v3_near(sn_triangle_tree_nearest(tree, sn_v3(3, -5, 0)).shares, sn_v3(0.25, 0.75, 0), 1e-12);
    assert_near(sn_triangle_tree_nearest(tree, sn_v3(-3, -4, 0)).distance, 5, 1e-12);
    assert_int_equal(sn_triangle_tree_nearest(tree, sn_v3(9, 9, 8)).triangle, 1);
}

static void the_tree_agrees_with_trying_every_triangle(void **state) {
    enum { COUNT = 300 };
    uint64_t seed = 1;
    sn_vec3 corners[3 * COUNT];
    for (int i = 0; i < 3 * COUNT; i++)
        corners[i] = i % 3 ? sn_v3_add(corners[i - 1], random_vector(&seed, 1)) : random_vector(&seed, 10);
    const sn_triangle_tree *tree = sn_triangle_tree_new(*state, corners, COUNT);
    for (int round = 0; round < 100; round++) {
        sn_vec3 point = random_vector(&seed, 12);
        double least = INFINITY;
        for (int i = 0; i < COUNT; i++)
            least =
                fmin(least, sn_triangle_tree_nearest(sn_triangle_tree_new(*state, corners + 3 * i, 1), point).distance);
        assert_near(sn_triangle_tree_nearest(tree, point).distance, least, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(face_edge_and_corner_are_found_by_hand),
                                       arena_test(the_tree_agrees_with_trying_every_triangle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
