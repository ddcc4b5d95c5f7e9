#include "scene/sampler.h"

#include "support/check.h"
#include "support/scenes.h"

static sn_affine moving(sn_vec3 offset, double sign) {
    return sn_affine_from_trs(&(sn_trs){sn_v3_scale(offset, sign), sn_q_identity(), sn_v3(1, 1, 1)});
}

static sn_affine turning(sn_quat rotation) {
    return sn_affine_from_trs(&(sn_trs){sn_v3(0, 0, 0), rotation, sn_v3(1, 1, 1)});
}

/* The product of eleven matrices by which FBX defines a node. */
static sn_affine defined_world(const sn_scene *scene, int node) {
    if (node == SN_NONE) return sn_affine_identity();
    const sn_transform *own = &scene->nodes.items[node].transform;
    const sn_affine factors[] = {moving(own->translation, 1),
                                 moving(own->rotation_offset, 1),
                                 moving(own->rotation_pivot, 1),
                                 turning(sn_euler_to_quat(own->pre_rotation, SN_XYZ)),
                                 turning(sn_euler_to_quat(own->rotation, own->order)),
                                 turning(sn_q_inverse(sn_euler_to_quat(own->post_rotation, SN_XYZ))),
                                 moving(own->rotation_pivot, -1),
                                 moving(own->scale_offset, 1),
                                 moving(own->scale_pivot, 1),
                                 sn_affine_from_trs(&(sn_trs){.rotation = sn_q_identity(), .scale = own->scale}),
                                 moving(own->scale_pivot, -1)};
    sn_affine world = defined_world(scene, scene->nodes.items[node].parent);
    for (int index = 0; index < SN_COUNT(factors); index++)
        world = sn_affine_mul(&world, &factors[index]);
    return world;
}

static void matches_the_definition_of_the_transform(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        sn_scene *scene = random_scene(*state, &seed, (scale_kind)(round % SCALE_KIND_COUNT));
        for (int node = 0; node < scene->nodes.count; node++)
            scene->nodes.items[node].transform.inherit = SN_INHERIT_MATRIX;
        const sn_affine *world = sn_scene_rest_world(*state, scene);
        for (int node = 0; node < scene->nodes.count; node++)
            assert_near(affine_distance(world[node], defined_world(scene, node)), 0, 1e-11);
    }
}

static void the_inherit_modes_pass_scale_on_differently(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "parent", SN_NONE, SN_NODE_JOINT);
    sn_scene_add_node(scene, "child", 0, SN_NODE_JOINT);
    scene->nodes.items[0].transform.scale = sn_v3(2, 1, 1);
    sn_transform *child = &scene->nodes.items[1].transform;
    *child = (sn_transform){sn_v3(1, 1, 0), sn_v3(0, 0, 90), sn_v3(1, 1, 3)};
    const double lengths[][2] = {
        [SN_INHERIT_MATRIX] = {1, 2}, [SN_INHERIT_SCALE_LAST] = {2, 1}, [SN_INHERIT_NO_SCALE] = {1, 1}};
    for (int mode = 0; mode < SN_COUNT(lengths); mode++) {
        child->inherit = (sn_inherit)mode;
        sn_affine expected = {{sn_v3(0, lengths[mode][0], 0), sn_v3(-lengths[mode][1], 0, 0), sn_v3(0, 0, 3)},
                              sn_v3(2, 1, 0)};
        assert_near(affine_distance(sn_scene_rest_world(*state, scene)[1], expected), 0, 1e-14);
    }
}

static sn_affine chained(const sn_scene *scene, const sn_trs *locals, int node) {
    if (node == SN_NONE) return sn_affine_identity();
    sn_affine above = chained(scene, locals, scene->nodes.items[node].parent), own = sn_affine_from_trs(&locals[node]);
    return sn_affine_mul(&above, &own);
}

static void plain_locals_rebuild_the_world_but_for_reported_shear(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        scale_kind scales = (scale_kind)(round % SCALE_KIND_COUNT);
        const sn_scene *scene = random_scene(*state, &seed, scales);
        sn_trs *locals = SN_ARRAY(*state, sn_trs, scene->nodes.count);
        double shear = sn_sampler_local(sn_sampler_new(*state, scene, scene->takes.items), SECOND / 3, locals);
        assert_true(shear == 0 || scales > EVEN_SCALES);
        const sn_affine *world = world_at(*state, scene, SECOND / 3);
        for (int node = 0; node < scene->nodes.count; node++) {
            sn_affine rebuilt = chained(scene, locals, node);
            assert_v3_near(rebuilt.origin, world[node].origin, 1e-9);
            assert_near(sn_v3_angle(rebuilt.axes[0], world[node].axes[0]), 0, 1e-9);
            if (shear < 1e-12) assert_near(affine_distance(rebuilt, world[node]), 0, 1e-9);
        }
    }
}

/* One node whose property is `base` on the first layer and `above` on a second. */
static sn_scene *two_layers(sn_arena *arena, sn_channel channel, sn_vec3 base, sn_vec3 above, sn_layer settings) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_node(scene, "node", SN_NONE, SN_NODE_PLAIN);
    sn_take *take = sn_scene_add_take(scene, "Take", 0, SECOND);
    take->layers.items[0].weight = 0.1; /* which the first layer ignores */
    add_ramp(arena, &take->layers.items[0], 0, channel, base, base);
    add_ramp(arena, &settings, 0, channel, above, above);
    SN_PUSH(arena, take->layers, settings);
    return scene;
}

static sn_vec3 value_of(const sn_scene *scene, sn_channel channel) {
    return sn_sampler_value(sn_sampler_new(scene->arena, scene, scene->takes.items), SECOND / 2, 0, channel, 0);
}

static void layers_blend_numbers_and_factors(void **state) {
    static const struct {
        sn_channel channel;
        sn_layer settings;
        double result;
    } cases[] = {
        {SN_CHANNEL_TRANSLATION, {.blend = SN_BLEND_ADD, .weight = 0.5}, 8.5},
        {SN_CHANNEL_TRANSLATION, {.blend = SN_BLEND_OVERRIDE, .weight = 0.5}, 4.5},
        {SN_CHANNEL_TRANSLATION, {.blend = SN_BLEND_PASS_THROUGH, .weight = 0.2}, 5},
        {SN_CHANNEL_TRANSLATION, {.weight = 1, .muted = true}, 4},
        {SN_CHANNEL_SCALE, {.blend = SN_BLEND_ADD, .weight = 0.5}, 12},
        {SN_CHANNEL_SCALE, {.blend = SN_BLEND_OVERRIDE, .weight = 0.5}, 3},
        {SN_CHANNEL_SCALE, {.blend = SN_BLEND_PASS_THROUGH, .weight = 0.5}, 6},
        {SN_CHANNEL_SCALE, {.blend = SN_BLEND_ADD, .weight = 0.5, .scale_by_channel = true}, 8.5},
    };
    for (int row = 0; row < SN_COUNT(cases); row++) {
        const sn_scene *scene =
            two_layers(*state, cases[row].channel, sn_v3(4, 1, 1), sn_v3(9, 1, 1), cases[row].settings);
        assert_near(value_of(scene, cases[row].channel).x, cases[row].result, 1e-12);
    }
}

static void layers_blend_rotations(void **state) {
    sn_vec3 base = sn_v3(90, 0, 0), above = sn_v3(0, 0, 60);
    sn_layer settings = {.weight_curve = curve_of_seconds(*state, (double[]){0, 1}, 2)};
    /* The added turn is about the node's own Z, which the base has laid along -Y. */
    assert_v3_near(value_of(two_layers(*state, SN_CHANNEL_EULER, base, above, settings), SN_CHANNEL_EULER),
                   sn_v3(90, -30, 0), 1e-9);
    assert_v3_near(value_of(two_layers(*state, SN_CHANNEL_QUATERNION, base, above, settings), SN_CHANNEL_EULER),
                   sn_v3(90, -30, 0), 1e-9);
    settings.rotation_by_channel = true;
    assert_v3_near(value_of(two_layers(*state, SN_CHANNEL_EULER, base, above, settings), SN_CHANNEL_EULER),
                   sn_v3(90, 0, 30), 1e-9);
    settings = (sn_layer){.blend = SN_BLEND_PASS_THROUGH, .weight = 0.25};
    assert_v3_near(value_of(two_layers(*state, SN_CHANNEL_EULER, sn_v3(0, 0, 20), above, settings), SN_CHANNEL_EULER),
                   sn_v3(0, 0, 30), 1e-9);
}

static void a_layer_above_a_muted_first_adds_to_the_rest_pose(void **state) {
    sn_scene *scene =
        two_layers(*state, SN_CHANNEL_TRANSLATION, sn_v3(4, 0, 0), sn_v3(9, 0, 0), (sn_layer){.weight = 1});
    scene->nodes.items[0].transform.translation = sn_v3(100, 0, 0);
    scene->takes.items[0].layers.items[0].muted = true;
    assert_near(value_of(scene, SN_CHANNEL_TRANSLATION).x, 109, 0);
}

static void what_has_no_keys_comes_from_the_track_or_the_node(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "node", SN_NONE, SN_NODE_PLAIN);
    sn_node *node = &scene->nodes.items[0];
    node->transform.translation = sn_v3(5, 5, 5);
    node->camera = &(sn_camera){.focal_length = 35};
    node->morph_weights = (double[]){0.25};
    SN_PUSH(*state, node->properties, (sn_property){"tint", SN_PROPERTY_COLOR, sn_v3(1, 2, 3)});
    sn_layer *layer = sn_scene_add_take(scene, "Take", 0, SECOND)->layers.items;
    sn_track *track = add_ramp(*state, layer, 0, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(2, 2, 2));
    track->curves[0] = NULL;
    track->constants[0] = 7;
    assert_v3_near(value_of(scene, SN_CHANNEL_TRANSLATION), sn_v3(7, 1, 1), 0);
    assert_v3_near(value_of(scene, SN_CHANNEL_VISIBILITY), sn_v3(1, 0, 0), 0);
    assert_v3_near(value_of(scene, SN_CHANNEL_LENS), sn_v3(35, 0, 0), 0);
    assert_v3_near(value_of(scene, SN_CHANNEL_MORPH), sn_v3(0.25, 0, 0), 0);
    assert_v3_near(value_of(scene, SN_CHANNEL_PROPERTY), sn_v3(1, 2, 3), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(matches_the_definition_of_the_transform),
        arena_test(the_inherit_modes_pass_scale_on_differently),
        arena_test(plain_locals_rebuild_the_world_but_for_reported_shear),
        arena_test(layers_blend_numbers_and_factors),
        arena_test(layers_blend_rotations),
        arena_test(a_layer_above_a_muted_first_adds_to_the_rest_pose),
        arena_test(what_has_no_keys_comes_from_the_track_or_the_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
