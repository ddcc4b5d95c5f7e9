#include "scene/hierarchy.h"

#include "base/text.h"
#include "support/check.h"

static sn_scene *with_parents(sn_arena *arena, const int *parents, int count) {
    sn_scene *scene = sn_scene_new(arena);
    for (int node = 0; node < count; node++)
        sn_scene_add_node(scene, sn_text_format(arena, "n%d", node), parents[node], SN_NODE_JOINT);
    return scene;
}

static void lays_a_forest_out_depth_first(void **state) {
    sn_hierarchy tree = sn_hierarchy_of(*state, with_parents(*state, (int[]){2, 0, SN_NONE, SN_NONE, 2, 0}, 6));
    const int order[] = {2, 0, 1, 5, 4, 3}, size[] = {3, 1, 5, 1, 1, 1}, depth[] = {1, 2, 0, 0, 1, 2};
    assert_memory_equal(tree.order, order, sizeof order);
    assert_memory_equal(tree.size, size, sizeof size);
    assert_memory_equal(tree.depth, depth, sizeof depth);
    assert_true(tree.first_child[2] == 0 && tree.next_sibling[0] == 4 && tree.next_sibling[4] == SN_NONE);
    assert_true(sn_hierarchy_contains(&tree, 2, 5) && !sn_hierarchy_contains(&tree, 0, 4));
    assert_int_equal(sn_hierarchy_common_ancestor(&tree, 5, 4), 2);
    assert_int_equal(sn_hierarchy_common_ancestor(&tree, 1, 0), 0);
    assert_int_equal(sn_hierarchy_common_ancestor(&tree, 1, 3), SN_NONE);
}

static void refuses_cycles_and_missing_parents(void **state) {
    sn_error err;
    assert_ok(sn_hierarchy_check(*state, sn_scene_new(*state), &err), err);
    assert_false(sn_hierarchy_check(*state, with_parents(*state, (int[]){2, SN_NONE, 2}, 3), &err));
    assert_contains(err.message, "\"n2\" is its own ancestor");
    assert_false(sn_hierarchy_check(*state, with_parents(*state, (int[]){1}, 1), &err));
    assert_contains(err.message, "does not exist");
}

static void refuses_only_past_the_depth_limit(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_error err;
    for (int node = 0; node <= SN_MAX_NODE_DEPTH; node++)
        sn_scene_add_node(scene, "link", node - 1, SN_NODE_JOINT);
    assert_ok(sn_hierarchy_check(*state, scene, &err), err);
    sn_scene_add_node(scene, "last", SN_MAX_NODE_DEPTH, SN_NODE_JOINT);
    assert_false(sn_hierarchy_check(*state, scene, &err));
    assert_int_equal(err.status, SN_ERR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(lays_a_forest_out_depth_first),
        arena_test(refuses_cycles_and_missing_parents),
        arena_test(refuses_only_past_the_depth_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
