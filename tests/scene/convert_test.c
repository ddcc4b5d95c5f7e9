#include "scene/convert.h"

#include "scene/compare.h"
#include "scene/dissolve.h"
#include "scene/sampler.h"
#include "scene/skinning.h"
#include "support/check.h"
#include "support/scenes.h"

enum { SKINNED = 1, RIGID = 2, INSTANCE = 3, CAMERA = 4 };

static sn_scene *furnished_scene(sn_arena *arena, uint64_t *seed, scale_kind scales) {
    sn_scene *scene = random_scene(arena, seed, scales);
    sn_node *nodes = scene->nodes.items;
    add_skinned_triangle(scene, SKINNED, 0, 5);
    nodes[RIGID].mesh = nodes[INSTANCE].mesh = triangle_mesh(arena);
    sn_trs geometric = {random_vector(seed, 1), .scale = sn_v3(1, -2, 3)};
    geometric.rotation = random_rotation(seed);
    nodes[SKINNED].geometric = nodes[RIGID].geometric = nodes[INSTANCE].geometric = geometric;
    sn_camera camera = {.aim = random_rotation(seed), .near_plane = 1, .far_plane = 100};
    nodes[CAMERA].camera = SN_COPY(arena, sn_camera, &camera, 1);

    sn_layer *above = sn_take_add_layer(arena, scene->takes.items, "Above");
    above->weight = 0.5;
    add_ramp(arena, above, 0, SN_CHANNEL_EULER, sn_v3(10, 20, 30), sn_v3(-40, 50, 0));
    sn_track *shift = add_ramp(arena, above, 0, SN_CHANNEL_TRANSLATION, sn_v3(1, 2, 3), sn_v3(0, 0, 0));
    shift->curves[1] = NULL;
    shift->constants[1] = 4;
    return scene;
}

typedef SN_LIST(sn_vec3) point_list;

/* In canonical space: each node, each deformed point, and points before and above the camera. */
static point_list landmarks(const sn_scene *scene, sn_ticks time) {
    sn_arena *arena = scene->arena;
    const sn_affine *world = world_at(arena, scene, time);
    point_list marks = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        SN_PUSH(arena, marks, world[node].origin);
        const sn_camera *camera = scene->nodes.items[node].camera;
        if (camera) {
            sn_vec3 in_view = sn_q_rotate(camera->aim, sn_v3(0, camera->near_plane, -camera->far_plane / 50));
            sn_vec3 direction = sn_v3_unit(sn_affine_vector(&world[node], in_view));
            SN_PUSH(arena, marks, sn_v3_add_scaled(world[node].origin, direction, camera->near_plane));
        }
        if (!scene->nodes.items[node].mesh) continue;
        float points[9];
        sn_node_deform(arena, scene, node, world, (double[]){0.7}, points, NULL);
        for (int point = 0; point < 3; point++)
            SN_PUSH(arena, marks, sn_v3_load(points + 3 * point));
    }
    sn_affine to_canonical = sn_space_to_canonical(&scene->space);
    for (int index = 0; index < marks.count; index++)
        marks.items[index] = sn_affine_point(&to_canonical, marks.items[index]);
    return marks;
}

static void assert_same_motion(const sn_scene *changed, const sn_scene *original) {
    for (sn_ticks time = 0; time <= SECOND; time += SECOND / 3) {
        point_list after = landmarks(changed, time), before = landmarks(original, time);
        for (int index = 0; index < before.count && index < after.count; index++)
            assert_v3_near(after.items[index], before.items[index], 1e-4);
    }
}

static void another_space_shows_the_same(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        sn_scene *original = furnished_scene(*state, &seed, (scale_kind)(round % SCALE_KIND_COUNT));
        original->space = random_space(&seed);
        sn_scene *scene = sn_scene_clone(*state, original);
        sn_space space = random_space(&seed);
        sn_scene_convert_space(scene, &space);
        assert_true(sn_space_equal(&scene->space, &space));
        assert_same_motion(scene, original);
        assert_ptr_equal(scene->nodes.items[RIGID].mesh, scene->nodes.items[INSTANCE].mesh);
        assert_int_equal(scene->nodes.items[RIGID].mesh->origin, original->nodes.items[RIGID].mesh->origin);
    }
}

static void other_units_change_only_lengths(void **state) {
    uint64_t seed = 2;
    const sn_scene *original = furnished_scene(*state, &seed, UNEVEN_SCALES);
    sn_scene *scene = sn_scene_clone(*state, original);
    sn_space metres = sn_space_y_up(1), centimetres = sn_space_y_up(0.01);
    sn_scene_convert_space(scene, &metres);
    assert_true(sn_scene_equal(scene, original));
    sn_scene_convert_space(scene, &centimetres);
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_transform *after = &scene->nodes.items[node].transform,
                           *before = &original->nodes.items[node].transform;
        assert_v3_near(after->translation, sn_v3_scale(before->translation, 100), 0);
        assert_true(sn_v3_equal(after->pre_rotation, before->pre_rotation) && sn_v3_equal(after->scale, before->scale));
    }
    const sn_layer *after = scene->takes.items[0].layers.items, *before = original->takes.items[0].layers.items;
    for (int index = 0; index < after->tracks.count; index++)
        assert_int_equal(sn_track_equal(&after->tracks.items[index], &before->tracks.items[index]),
                         after->tracks.items[index].channel != SN_CHANNEL_TRANSLATION);
    assert_ptr_equal(scene->nodes.items[RIGID].mesh->normals, original->nodes.items[RIGID].mesh->normals);
}

static sn_scene *flattened(const sn_scene *original, sn_notes *notes) {
    sn_scene *scene = sn_scene_clone(original->arena, original);
    sn_error err;
    assert_ok(sn_scene_flatten(scene, notes, &err), err);
    assert_int_equal(scene->takes.items[0].layers.count, 1);
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_transform *transform = &scene->nodes.items[node].transform;
        assert_false(sn_transform_has_pivots(transform) || sn_transform_has_pre_or_post(transform));
        assert_int_equal(transform->inherit, SN_INHERIT_MATRIX);
    }
    return scene;
}

static void flattening_keeps_the_motion_or_notes_the_shear(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 120; round++) {
        scale_kind scales = (scale_kind)(round % SCALE_KIND_COUNT);
        const sn_scene *original = furnished_scene(*state, &seed, scales);
        sn_notes notes = {.arena = *state};
        const sn_scene *scene = flattened(original, &notes);
        assert_true(notes.list.count == 0 || scales > EVEN_SCALES);
        if (notes.list.count == 0) assert_same_motion(scene, original);
        const sn_affine *after = world_at(*state, scene, SECOND / 2), *before = world_at(*state, original, SECOND / 2);
        for (int node = 0; node < scene->nodes.count; node++)
            assert_v3_near(after[node].origin, before[node].origin, 1e-7);
        assert_ptr_equal(scene->nodes.items[RIGID].mesh, scene->nodes.items[INSTANCE].mesh);
        assert_true(sn_scene_equal(flattened(scene, NULL), scene));
    }
}

static sn_scene *one_node(sn_arena *arena, sn_channel channel, sn_vec3 from, sn_vec3 to) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_node(scene, "node", SN_NONE, SN_NODE_JOINT);
    add_ramp(arena, sn_scene_add_take(scene, "Take", 0, SECOND)->layers.items, 0, channel, from, to);
    return scene;
}

static const sn_track *only_track(const sn_scene *scene) {
    assert_int_equal(scene->takes.items[0].layers.items[0].tracks.count, 1);
    return scene->takes.items[0].layers.items[0].tracks.items;
}

static void two_keys_keep_their_two_turns(void **state) {
    const sn_track *track =
        only_track(flattened(one_node(*state, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 720, 0)), NULL));
    assert_int_equal(track->channel, SN_CHANNEL_QUATERNION);
    assert_int_equal(track->curves[3]->key_count, 31);
    for (int key = 0; key <= 30; key++)
        assert_near(track->curves[3]->values[key], cos(12 * key * SN_RADIANS), 1e-12);
}

static void a_still_channel_is_keyed_at_its_ends(void **state) {
    const sn_track *track =
        only_track(flattened(one_node(*state, SN_CHANNEL_EULER, sn_v3(1, 2, 3), sn_v3(1, 2, 3)), NULL));
    assert_true(track->curves[0]->key_count == 2 && track->curves[0]->times[1] == SECOND);
}

static void baked_keys_end_at_the_stop(void **state) {
    const double stops[] = {10.3, 10.7};
    for (int row = 0; row < SN_COUNT(stops); row++) {
        sn_scene *scene = one_node(*state, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(30, 0, 0));
        scene->takes.items[0].stop = sn_seconds_to_ticks(stops[row] / 30);
        const sn_curve *curve = only_track(flattened(scene, NULL))->curves[0];
        assert_int_equal(curve->key_count, 12);
        assert_near(curve->values[10], 10, 1e-12);
        assert_near(curve->values[11], stops[row], 1e-6);
    }
}

static void resampling_keeps_the_motion_and_the_transforms(void **state) {
    uint64_t seed = 4;
    for (int round = 0; round < 20; round++) {
        const sn_scene *original = furnished_scene(*state, &seed, SIGNED_SCALES);
        sn_scene *scene = sn_scene_clone(*state, original);
        sn_error err;
        assert_ok(sn_scene_resample(scene, (sn_rate){24, 1}, &err), err);
        const sn_take *take = scene->takes.items;
        assert_true(scene->rate.frames == 24 && take->stop == SECOND && take->layers.count == 1);
        for (int track = 0; track < take->layers.items[0].tracks.count; track++)
            assert_int_equal(take->layers.items[0].tracks.items[track].curves[0]->key_count, 25);
        assert_true(sn_node_equal(&scene->nodes.items[0], &original->nodes.items[0]));
        assert_same_motion(scene, original);
    }
}

static void switches_stay_stepped(void **state) {
    const sn_channel channels[] = {SN_CHANNEL_VISIBILITY, SN_CHANNEL_PROPERTY, SN_CHANNEL_LENS};
    for (int row = 0; row < SN_COUNT(channels); row++) {
        sn_scene *scene = one_node(*state, channels[row], sn_v3(0, 0, 0), sn_v3(1, 0, 0));
        SN_PUSH(*state, scene->nodes.items[0].properties, (sn_property){"mode", SN_PROPERTY_INT});
        sn_error err;
        assert_ok(sn_scene_resample(scene, (sn_rate){10, 1}, &err), err);
        assert_int_equal(sn_curve_steps_after(only_track(scene)->curves[0], 3), channels[row] != SN_CHANNEL_LENS);
        assert_null(only_track(scene)->curves[1]);
    }
}

static void only_a_take_that_needs_baking_can_be_too_long(void **state) {
    sn_scene *plain = one_node(*state, SN_CHANNEL_QUATERNION, sn_v3(0, 0, 0), sn_v3(0, 90, 0));
    sn_scene *euler = one_node(*state, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 90, 0));
    plain->takes.items[0].stop = euler->takes.items[0].stop = SN_MAX_FRAMES * SECOND;
    assert_true(sn_scene_equal(flattened(plain, NULL), plain));
    sn_error err;
    assert_false(sn_scene_flatten(euler, NULL, &err));
    assert_int_equal(err.status, SN_ERR_LIMIT);
}

static void a_take_leaves_the_nodes_that_it_does_not_move_alone(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "Bystander", SN_NONE, SN_NODE_PLAIN);
    int hand = sn_scene_add_node(scene, "Hand", 2, SN_NODE_JOINT),
        arm = sn_scene_add_node(scene, "Arm", 3, SN_NODE_JOINT);
    sn_scene_add_node(scene, "Body", SN_NONE, SN_NODE_JOINT);
    scene->nodes.items[hand].transform.inherit = SN_INHERIT_NO_SCALE;
    sn_take *take = sn_scene_add_take(scene, "Swell", 0, SECOND);
    add_ramp(*state, &take->layers.items[0], arm, SN_CHANNEL_SCALE, sn_v3(1, 1, 1), sn_v3(2, 2, 2));
    sn_error err;
    assert_ok(sn_scene_resample(scene, (sn_rate){4, 1}, &err) && sn_scene_flatten(scene, NULL, &err), err);
    const sn_layer *layer = &take->layers.items[0];
    assert_int_equal(layer->tracks.count, 2);
    for (int i = 0; i < 2; i++) {
        const sn_track *track = &layer->tracks.items[i];
        assert_true(track->node == hand || track->node == arm);
        assert_near(track->curves[0]->values[4], track->node == hand ? 0.5 : 2, 1e-9);
    }
}

/* The last node of a random scene is its root, and the first is that one's child. */
static sn_scene *exported_scene(sn_arena *arena, uint64_t *seed, scale_kind scales) {
    sn_scene *scene = furnished_scene(arena, seed, scales);
    int root = scene->nodes.count - 1, container = sn_scene_add_node(scene, "Armature", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[root].parent = container;
    sn_transform *transform = &scene->nodes.items[container].transform;
    transform->rotation.x = 90 * (double)(random_bits(seed) % 4);
    transform->scale = sn_v3(3, 3, 3);
    transform->scale_pivot = random_vector(seed, 1);
    transform->rotation_pivot = random_vector(seed, 1);
    sn_layer *base = scene->takes.items[0].layers.items;
    add_ramp(arena, base, container, SN_CHANNEL_EULER, transform->rotation, transform->rotation);
    add_ramp(arena, base, container, SN_CHANNEL_SCALE, transform->scale, transform->scale);
    return scene;
}

static void cleaning_the_roots_shows_the_same(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 300; round++) {
        sn_scene *original = exported_scene(*state, &seed, (scale_kind)(round % SCALE_KIND_COUNT));
        original->space = round % 2 ? random_space(&seed) : sn_space_y_up(0.01);
        sn_scene *scene = sn_scene_clone(*state, original);
        sn_space space = round % 3 ? sn_space_z_up(0.01) : sn_space_y_up(1);
        sn_scene_convert_with_clean_roots(scene, &space);
        assert_same_motion(scene, original);
        if (round % 2) continue;
        sn_affine container = world_at(*state, scene, SECOND / 2)[scene->nodes.count - 1];
        container.origin = sn_v3(0, 0, 0);
        assert_near(affine_distance(container, sn_affine_identity()), 0, 1e-9);
    }
}

static void clean_roots_are_left_alone(void **state) {
    uint64_t seed = 8;
    sn_scene *scene = exported_scene(*state, &seed, EVEN_SCALES);
    sn_space space = sn_space_z_up(0.01);
    sn_scene_convert_with_clean_roots(scene, &space);
    sn_scene *again = sn_scene_clone(*state, scene);
    sn_scene_convert_with_clean_roots(again, &space);
    assert_true(sn_scene_equal(again, scene));
}

/* A Z-up rig that was exported Y up has its root on its back. Going back to Z up must give it its own axes again. */
static void joints_keep_their_axes_where_the_root_allows(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    int root = sn_scene_add_node(scene, "root", SN_NONE, SN_NODE_JOINT),
        hips = sn_scene_add_node(scene, "hips", root, SN_NODE_JOINT);
    scene->nodes.items[root].transform.pre_rotation = sn_v3(-90, 0, 0);
    scene->nodes.items[hips].transform.translation = sn_v3(0, 0, 1);
    scene->nodes.items[hips].transform.rotation = sn_v3(10, 20, 30);
    sn_space space = sn_space_z_up(0.01);
    sn_scene_convert_with_clean_roots(scene, &space);
    assert_near(affine_distance(world_at(*state, scene, 0)[root], sn_affine_identity()), 0, 1e-12);
    assert_v3_near(scene->nodes.items[hips].transform.translation, sn_v3(0, 0, 100), 1e-12);
    assert_v3_near(scene->nodes.items[hips].transform.rotation, sn_v3(10, 20, 30), 0);
}

static void what_the_scene_does_not_hold_keeps_its_axes_and_size(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    int lamp = sn_scene_add_node(scene, "lamp", SN_NONE, SN_NODE_PLAIN),
        curve = sn_scene_add_node(scene, "curve", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[lamp].unread = SN_UNREAD_LIGHT;
    scene->nodes.items[curve].unread = SN_UNREAD_SHAPE;
    sn_space space = sn_space_z_up(0.01);
    sn_scene_convert_with_clean_roots(scene, &space);
    const sn_affine *world = world_at(*state, scene, 0);
    assert_v3_near(sn_affine_vector(&world[lamp], sn_v3(0, -1, 0)), sn_v3(0, 0, -1), 1e-12);
    assert_v3_near(sn_affine_point(&world[curve], sn_v3(0, 2, 0)), sn_v3(0, 0, 200), 1e-9);
}

static void dissolving_a_node_leaves_the_others_in_place(void **state) {
    uint64_t seed = 9;
    int dissolved = 0;
    for (int round = 0; round < 100; round++) {
        sn_scene *original = exported_scene(*state, &seed, round % 2 ? UNIT_SCALES : EVEN_SCALES);
        sn_scene *scene = sn_scene_clone(*state, original);
        bool *removed = SN_ARRAY(*state, bool, scene->nodes.count);
        removed[scene->nodes.count - 1] = true;
        removed[scene->nodes.count - 2] = round % 4 < 2;
        sn_error err;
        if (!sn_scene_dissolve_nodes(scene, removed, &err)) {
            assert_contains(err.message, "scale is uneven or animated");
            continue;
        }
        dissolved++;
        assert_int_equal(scene->nodes.count, original->nodes.count - 1 - (round % 4 < 2));
        assert_same_motion(scene, original);
        const sn_affine *rest = sn_scene_rest_world(*state, scene), *old_rest = sn_scene_rest_world(*state, original);
        for (int node = 0; node < scene->nodes.count; node++)
            assert_near(affine_distance(rest[node], old_rest[node]), 0, 1e-6);
    }
    assert_in_range(dissolved, 75, 99);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_take_leaves_the_nodes_that_it_does_not_move_alone),
        arena_test(another_space_shows_the_same),
        arena_test(cleaning_the_roots_shows_the_same),
        arena_test(clean_roots_are_left_alone),
        arena_test(joints_keep_their_axes_where_the_root_allows),
        arena_test(what_the_scene_does_not_hold_keeps_its_axes_and_size),
        arena_test(dissolving_a_node_leaves_the_others_in_place),
        arena_test(other_units_change_only_lengths),
        arena_test(flattening_keeps_the_motion_or_notes_the_shear),
        arena_test(two_keys_keep_their_two_turns),
        arena_test(a_still_channel_is_keyed_at_its_ends),
        arena_test(baked_keys_end_at_the_stop),
        arena_test(resampling_keeps_the_motion_and_the_transforms),
        arena_test(switches_stay_stepped),
        arena_test(only_a_take_that_needs_baking_can_be_too_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
