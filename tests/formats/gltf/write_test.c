/* Scenes that came from no glTF file. */
#include "scene/sampler.h"
#include "scene/skinning.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

static sn_scene *chain(sn_arena *arena, int count) {
    sn_scene *scene = sn_scene_new(arena);
    for (int node = 0; node < count; node++) {
        sn_scene_add_node(scene, "joint", node - 1, SN_NODE_JOINT);
        scene->nodes.items[node].transform.translation = sn_v3(0, 1, 0);
    }
    return scene;
}

static sn_vec3 deformed_corner(sn_arena *arena, const sn_scene *scene, int node, int corner, sn_ticks time) {
    const sn_node *wearer = &scene->nodes.items[node];
    float *points = SN_ARRAY(arena, float, 3 * wearer->mesh->point_count);
    sn_node_deform(arena, scene, node, world_at(arena, scene, time), wearer->morph_weights, points, NULL);
    return sn_v3_load(points + 3 * wearer->mesh->corner_points[corner]);
}

static void any_scene_keeps_its_positions_in_metres(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 20; round++) {
        sn_scene *scene = random_scene(*state, &seed, round % SCALE_KIND_COUNT);
        scene->space = random_space(&seed);
        sn_affine to_metres = sn_space_to_canonical(&scene->space);
        const sn_scene *read = gltf_write(*state, scene, NULL, round % 2 ? "a.glb" : "a.gltf").scene;
        sn_ticks time = sn_frame_to_ticks(scene->rate, round);
        const sn_affine *want = world_at(*state, scene, time), *got = world_at(*state, read, time);
        for (int node = 0; node < scene->nodes.count; node++) {
            sn_vec3 position = sn_affine_point(&to_metres, want[node].origin);
            assert_v3_near(got[node].origin, position, 1e-4 * (scene->space.metres_per_unit + sn_v3_length(position)));
        }
    }
}

static void an_empty_scene_has_no_empty_lists(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_take(scene, "nothing", 0, SECOND);
    gltf_file file = gltf_write(*state, scene, NULL, "a.gltf");
    assert_int_equal(file.files.count, 1);
    assert_int_equal(json_object_size(file.json), 1);
    assert_true(gltf_has_note(&file, SN_NOTE_DROPPED, "takes"));
}

static void a_skeleton_without_a_mesh_keeps_its_kinds(void **state) {
    sn_scene *scene = chain(*state, 2);
    sn_scene_add_node(scene, "Sph\xE8re", 1, SN_NODE_TIP);
    sn_scene_add_node(scene, "prop", 0, SN_NODE_PLAIN);
    sn_scene_add_node(scene, "other", SN_NONE, SN_NODE_JOINT);
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    assert_int_equal(file.scene->nodes.count, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        assert_int_equal(file.scene->nodes.items[node].kind, scene->nodes.items[node].kind);
    assert_string_equal(file.scene->nodes.items[2].name, "Sphère");
    assert_string_equal(gltf_at(*state, &file, "skins/0/joints"), "[0,1,2]");
    assert_string_equal(gltf_at(*state, &file, "skins/1/joints"), "[4]");
    assert_string_equal(gltf_at(*state, &file, "scenes"), "[{'nodes':[0,4]}]");
}

static void rate_range_and_events_survive(void **state) {
    sn_scene *scene = chain(*state, 1);
    scene->rate = (sn_rate){30000, 1001};
    sn_ticks start = sn_frame_to_ticks(scene->rate, 101), stop = sn_frame_to_ticks(scene->rate, 190) + 12345;
    sn_take *take = sn_scene_add_take(scene, "still", start, stop);
    SN_PUSH(*state, take->events, (sn_event){"LeftFootstep", 0, start + SECOND});
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    const sn_take *read = file.scene->takes.items;
    assert_true(sn_rate_equal(file.scene->rate, scene->rate));
    assert_int_equal(read->start, start);
    assert_int_equal(read->stop, stop);
    assert_int_equal(read->events.count, 1);
    assert_near(sn_ticks_to_seconds(read->events.items[0].time - start), 1, 1e-6);
    assert_string_equal(gltf_at(*state, &file, "accessors/1/min"), "[0.0]");
    assert_v3_near(world_at(*state, file.scene, stop)[0].origin, sn_v3(0, 1, 0), 0);
}

static void keys_that_end_early_are_held_to_the_end(void **state) {
    sn_scene *scene = chain(*state, 1);
    sn_layer *layer = sn_scene_add_take(scene, "short", -SECOND, 3 * SECOND)->layers.items;
    sn_track *track = add_ramp(*state, layer, 0, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(1, 1, 1));
    const sn_segment segments[] = {{SN_CUBIC, 4, -2, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT}, {SN_CUBIC, 9, 9}};
    sn_curve curve = *track->curves[0];
    curve.segments = segments;
    track->curves[0] = track->curves[1] = track->curves[2] = &curve;
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    assert_string_equal(gltf_at(*state, &file, "animations/0/samplers/0/interpolation"), "'CUBICSPLINE'");
    assert_int_equal(file.scene->takes.items[0].stop, 3 * SECOND);
    for (sn_ticks time = -SECOND; time <= 3 * SECOND; time += SECOND / 4)
        assert_v3_near(world_at(*state, file.scene, time)[0].origin, world_at(*state, scene, time)[0].origin, 1e-6);
}

/* The joints are separate roots, the mesh has two wearers, and its third point has no weight. */
static void awkward_skins_deform_as_before(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    for (int node = 0; node < 4; node++)
        sn_scene_add_node(scene, "n", SN_NONE, node < 2 ? SN_NODE_JOINT : SN_NODE_PLAIN);
    add_skinned_triangle(scene, 2, 0, 1);
    add_skinned_triangle(scene, 3, 1, 1);
    scene->nodes.items[3].mesh = scene->nodes.items[2].mesh;
    scene->nodes.items[3].geometric.position = sn_v3(0, 0, 5);
    scene->nodes.items[2].morph_weights = (const double[]){0.5};
    sn_layer *layer = sn_scene_add_take(scene, "move", 0, SECOND)->layers.items;
    for (int node = 0; node < 4; node++)
        add_ramp(*state, layer, node, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(node, 1, -node));
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    assert_int_equal(json_array_size(json_object_get(json_array_get(json_object_get(file.json, "scenes"), 0), "nodes")),
                     1);
    const sn_skin *repeating = file.scene->nodes.items[3].skin;
    assert_int_not_equal(repeating->joints[0].node, repeating->joints[1].node);
    for (int node = 2; node < 4; node++)
        for (int corner = 0; corner < 3; corner++)
            assert_v3_near(deformed_corner(*state, file.scene, node, corner, SECOND),
                           deformed_corner(*state, scene, node, corner, SECOND), 1e-6);
}

static void weights_are_merged_sorted_and_normalized(void **state) {
    enum { JOINTS = 6 };
    sn_scene *scene = chain(*state, JOINTS + 1);
    sn_skin_joint joints[JOINTS];
    for (int i = 0; i < JOINTS; i++)
        joints[i] = (sn_skin_joint){i, sn_affine_identity(), sn_affine_identity()};
    sn_mesh *mesh = triangle_mesh(*state);
    mesh->influence_starts = (const int[]){0, 7, 8, 9};
    mesh->influences = (const sn_influence[]){{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 4}, {5, 5}, {0, 5}, {1, 2}, {1, 2}};
    scene->nodes.items[JOINTS].mesh = mesh;
    scene->nodes.items[JOINTS].skin = &(sn_skin){0, JOINTS, joints};
    const sn_mesh *read = gltf_write(*state, scene, NULL, "a.glb").scene->nodes.items[JOINTS].mesh;
    const int order[] = {0, 5, 4, 2, 1};
    assert_int_equal(read->influence_starts[1], SN_COUNT(order));
    for (int i = 0; i < SN_COUNT(order); i++) {
        assert_int_equal(read->influences[i].joint, order[i]);
        assert_near(read->influences[i].weight, (6 - i) / 20.0, 1e-7);
    }
}

static const sn_mesh two_quads = {
    .name = "quads",
    .point_count = 6,
    .corner_count = 8,
    .face_count = 2,
    .points = (const float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 0, 2, 1, 0},
    .corner_points = (const int[]){0, 1, 2, 3, 1, 4, 5, 2},
    .face_starts = (const int[]){0, 4, 8},
    .normals = (const float[]){0, 0, 0, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 1, 0},
};

static void equal_corners_are_welded_and_normals_are_unit(void **state) {
    sn_scene *scene = chain(*state, 1);
    scene->nodes.items[0].mesh = &two_quads;
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    const sn_mesh *read = file.scene->nodes.items[0].mesh;
    assert_int_equal(read->face_count, 4);
    assert_int_equal(read->point_count, 7);
    for (int corner = 0; corner < read->corner_count; corner++)
        assert_near(sn_v3_length(sn_v3_load(read->normals + 3 * corner)), 1, 1e-7);
    assert_string_equal(gltf_at(*state, &file, "accessors/0/max"), "[2.0,1.0,0.0]");
}

static void instances_with_other_materials_share_their_data(void **state) {
    sn_scene *scene = chain(*state, 3);
    sn_mesh mesh = two_quads;
    mesh.face_slots = (const int[]){1, 0};
    const sn_material red = {"red", .color.x = 2, .opacity = 0.5}, blue = {"blue", .color.z = 1, .opacity = 1};
    for (int node = 0; node < 3; node++) {
        scene->nodes.items[node].mesh = &mesh;
        SN_PUSH(*state, scene->nodes.items[node].materials, node == 1 ? &blue : &red);
    }
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    assert_int_equal(gltf_count(&file, "meshes"), 2);
    assert_string_equal(gltf_at(*state, &file, "meshes/0/primitives/1"),
                        gltf_at(*state, &file, "meshes/1/primitives/1"));
    assert_string_equal(gltf_at(*state, &file, "meshes/1/primitives/0/material"), "1");
    assert_string_equal(gltf_at(*state, &file, "materials/0/alphaMode"), "'BLEND'");
    assert_v3_near(file.scene->nodes.items[2].materials.items[0]->color, sn_v3(1, 0, 0), 0);
}

static void pictures_are_embedded_or_noted(void **state) {
    sn_scene *scene = chain(*state, 1);
    const sn_texture png = {"skin.png", sn_bytes_of_text(GLTF_PICTURE)}, tga = {"bump.tga", sn_bytes_of_text("tga")};
    const sn_material material = {"skin", .opacity = 1, .textures = {&png, &tga}};
    scene->nodes.items[0].mesh = triangle_mesh(*state);
    SN_PUSH(*state, scene->nodes.items[0].materials, &material);
    gltf_file file = gltf_write(*state, scene, NULL, "my clip é.gltf");
    const sn_node *read = file.scene->nodes.items;
    assert_true(sn_bytes_equal(read->materials.items[0]->textures[SN_TEXTURE_COLOR]->image, png.image));
    assert_true(gltf_has_note(&file, SN_NOTE_DROPPED, "bump.tga"));
    assert_memory_equal(read->mesh->uv_sets[0].uvs, scene->nodes.items[0].mesh->uv_sets[0].uvs, 6 * sizeof(float));
    assert_string_equal(gltf_at(*state, &file, "buffers/0/uri"), "'my%20clip%20%C3%A9.bin'");
}

static void morphs_with_their_own_keys_share_a_sampler(void **state) {
    sn_scene *scene = chain(*state, 1);
    sn_mesh *mesh = triangle_mesh(*state);
    const sn_morph morphs[] = {mesh->morphs[0], mesh->morphs[0], mesh->morphs[0]};
    mesh->morphs = morphs;
    mesh->morph_count = SN_COUNT(morphs);
    scene->nodes.items[0].mesh = mesh;
    scene->nodes.items[0].morph_weights = (const double[]){0, 0.25, 0};
    sn_layer *layer = sn_scene_add_take(scene, "talk", 0, 2 * SECOND)->layers.items;
    const sn_curve *rise = curve_of_seconds(*state, (const double[]){0, 1}, 2);
    const sn_curve *peak = curve_of_seconds(*state, (const double[]){0, 0.5, 0}, 3);
    SN_PUSH(*state, layer->tracks, (sn_track){0, SN_CHANNEL_MORPH, 0, {rise}});
    SN_PUSH(*state, layer->tracks, (sn_track){0, SN_CHANNEL_MORPH, 2, {peak}});
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    sn_sampler *sampler = sn_sampler_new(*state, file.scene, file.scene->takes.items);
    const double want[] = {1, 0.25, 0.25};
    for (int morph = 0; morph < SN_COUNT(want); morph++)
        assert_near(sn_sampler_value(sampler, 3 * SECOND / 2, 0, SN_CHANNEL_MORPH, morph).x, want[morph], 1e-6);
}

static void a_camera_that_looks_along_x_still_does(void **state) {
    sn_scene *scene = chain(*state, 1);
    const sn_camera camera = {0, sn_q_axis_angle(sn_v3(0, 1, 0), -SN_PI / 2), 12, 36, 24, 0, 100};
    scene->nodes.items[0].camera = &camera;
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    assert_string_equal(gltf_at(*state, &file, "nodes/1/camera"), "0");
    sn_affine view = sn_scene_rest_world(*state, file.scene)[1];
    assert_v3_near(sn_affine_point(&view, sn_v3(0, 0, -1)), sn_v3(1, 1, 0), 1e-9);
    assert_near(file.scene->nodes.items[1].camera->focal_length, 12, 1e-9);
    assert_true(file.scene->nodes.items[1].camera->near_plane > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(any_scene_keeps_its_positions_in_metres),
        arena_test(an_empty_scene_has_no_empty_lists),
        arena_test(a_skeleton_without_a_mesh_keeps_its_kinds),
        arena_test(rate_range_and_events_survive),
        arena_test(keys_that_end_early_are_held_to_the_end),
        arena_test(awkward_skins_deform_as_before),
        arena_test(weights_are_merged_sorted_and_normalized),
        arena_test(equal_corners_are_welded_and_normals_are_unit),
        arena_test(instances_with_other_materials_share_their_data),
        arena_test(pictures_are_embedded_or_noted),
        arena_test(morphs_with_their_own_keys_share_a_sampler),
        arena_test(a_camera_that_looks_along_x_still_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
