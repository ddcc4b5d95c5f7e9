#include "scene/scene.h"

#include "scene/compare.h"
#include "support/check.h"
#include "support/scenes.h"

static void z_up_maps_to_canonical_space(void **state) {
    (void)state;
    sn_space space = sn_space_z_up(0.01);
    sn_affine change = sn_space_to_canonical(&space);
    assert_v3_near(sn_affine_point(&change, sn_v3(100, 200, 300)), sn_v3(1, 3, -2), 1e-15);
}

static sn_scene *furnished_scene(sn_arena *arena) {
    sn_scene *scene = sn_scene_new(arena);
    int prop = sn_scene_add_node(scene, "Prop", SN_NONE, SN_NODE_PLAIN);
    int hips = sn_scene_add_node(scene, "Hips", SN_NONE, SN_NODE_JOINT);
    int spine = sn_scene_add_node(scene, "Spine", hips, SN_NODE_JOINT);
    int body = sn_scene_add_node(scene, "Body", SN_NONE, SN_NODE_PLAIN);
    int twin = sn_scene_add_node(scene, "Twin", SN_NONE, SN_NODE_PLAIN);
    add_skinned_triangle(scene, body, hips, spine);
    scene->nodes.items[twin].skin = scene->nodes.items[body].skin;
    SN_PUSH(arena, scene->nodes.items[hips].properties, (sn_property){"grip", SN_PROPERTY_NUMBER});
    SN_PUSH(arena, scene->nodes.items[body].materials, NULL);
    sn_take *take = sn_scene_add_take(scene, "Take", 0, SECOND);
    for (int node = prop; node <= spine; node += 2) {
        add_ramp(arena, take->layers.items, node, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(1, 2, 3));
        SN_PUSH(arena, take->events, (sn_event){"hit", node, 0});
    }
    return scene;
}

static void edit(sn_scene *scene, int choice) {
    static const sn_material material = {.name = "paint"};
    sn_take *take = &scene->takes.items[0];
    switch (choice) {
    case 0: scene->nodes.items[2].parent = 0; break;
    case 1: scene->nodes.items[1].transform.scale_pivot.y = 1; break;
    case 2: scene->nodes.items[1].properties.items[0].value.x = 1; break;
    case 3: scene->nodes.items[3].materials.items[0] = &material; break;
    case 4: scene->nodes.items[3].geometric.position.z = 1; break;
    case 5: take->layers.items[0].tracks.items[0].node = 1; break;
    case 6: take->layers.items[0].tracks.items[0].curves[1] = NULL; break;
    case 7: take->layers.items[0].muted = true; break;
    case 8: take->events.items[0].time = 1; break;
    case 9: take->stop++; break;
    case 10: scene->space = sn_space_z_up(1); break;
    default: scene->rate.frames++; break;
    }
}

static void every_edit_of_a_clone_shows_and_spares_the_original(void **state) {
    const sn_scene *scene = furnished_scene(*state);
    for (int choice = 0; choice < 12; choice++) {
        sn_scene *clone = sn_scene_clone(*state, scene);
        assert_true(sn_scene_equal(scene, clone));
        edit(clone, choice);
        require(!sn_scene_equal(scene, clone), "edit %d went unseen", choice);
    }
}

static void removing_a_node_renumbers_the_rest(void **state) {
    const sn_scene *original = furnished_scene(*state);
    sn_scene *scene = sn_scene_clone(*state, original);
    sn_scene_remove_nodes(scene, (bool[5]){true});
    const sn_node *nodes = scene->nodes.items;
    const sn_take *take = &scene->takes.items[0];
    assert_int_equal(scene->nodes.count, 4);
    assert_true(sn_node_equal(&nodes[1], &original->nodes.items[2]) && nodes[1].parent == 0);
    assert_true(nodes[2].skin == nodes[3].skin && nodes[2].skin->joints[1].node == 1);
    assert_int_equal(original->nodes.items[3].skin->joints[1].node, 2);
    assert_true(take->layers.items[0].tracks.count == 1 && take->layers.items[0].tracks.items[0].node == 1);
    assert_true(take->events.items[0].node == SN_NONE && take->events.items[1].node == 1);

    const sn_skin *skin = nodes[2].skin;
    sn_scene_remove_nodes(scene, (bool[4]){[3] = true});
    assert_ptr_equal(nodes[2].skin, skin);
}

static sn_scene *crowd(sn_arena *arena) {
    const char *joints[] = {"a:b:Hips", "Head", "hero:Hand", "foe:Hand", "", "#0", "Tail", "Tail", "Sph\xE8re"};
    sn_scene *scene = sn_scene_new(arena);
    for (int index = 0; index < SN_COUNT(joints); index++)
        sn_scene_add_node(scene, joints[index], SN_NONE, SN_NODE_JOINT);
    sn_scene_add_node(scene, "Head", SN_NONE, SN_NODE_PLAIN);
    return scene;
}

static void finds_nodes_as_users_type_them(void **state) {
    static const struct {
        const char *typed;
        int node;
        const char *complaint;
    } cases[] = {{"Hips", 0},
                 {"hips", 0},
                 {"other:Hips", 0},
                 {"Head", 1},
                 {"FOE:hand", 3},
                 {"#9", 9},
                 {"Hand", SN_NONE, "\"hero:Hand\" (#2), \"foe:Hand\" (#3)"},
                 {"Hpis", SN_NONE, "did you mean \"a:b:Hips\"?"},
                 {"#10", SN_NONE, "no node named \"#10\""}};
    const sn_scene *scene = crowd(*state);
    for (int row = 0; row < SN_COUNT(cases); row++) {
        sn_error err;
        assert_int_equal(sn_scene_find_node(*state, scene, cases[row].typed, &err), cases[row].node);
        if (cases[row].complaint) assert_contains(err.message, cases[row].complaint);
    }
}

static void labels_lead_back_to_their_nodes(void **state) {
    const sn_scene *scene = crowd(*state);
    const char **labels = sn_scene_node_labels(*state, scene);
    const char *expected[] = {"a:b:Hips", "Head", "hero:Hand", "foe:Hand", "#4", "#5", "#6", "#7", "#8", "#9"};
    for (int node = 0; node < SN_COUNT(expected); node++) {
        sn_error err;
        assert_string_equal(labels[node], expected[node]);
        assert_int_equal(sn_scene_find_node(*state, scene, labels[node], &err), node);
    }
}

static void finds_takes_or_lists_them(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_error err;
    assert_int_equal(sn_scene_find_take(*state, scene, "Run", &err), SN_NONE);
    assert_contains(err.message, "has none");
    sn_scene_add_take(scene, "Idle", 0, 0);
    sn_scene_add_take(scene, "Run", 0, 0);
    assert_int_equal(sn_scene_find_take(*state, scene, "run", &err), 1);
    assert_int_equal(sn_scene_find_take(*state, scene, "Somersault", &err), SN_NONE);
    assert_contains(err.message, "Idle, Run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z_up_maps_to_canonical_space), arena_test(every_edit_of_a_clone_shows_and_spares_the_original),
        arena_test(removing_a_node_renumbers_the_rest), arena_test(finds_nodes_as_users_type_them),
        arena_test(labels_lead_back_to_their_nodes),    arena_test(finds_takes_or_lists_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
