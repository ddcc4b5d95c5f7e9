#include "formats/fbx/property.h"
#include "samples/samples.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/fbx_files.h"

enum { KEY_COUNT = 6 };

static const sn_write_options USUAL = {SN_ENCODING_KEEP, SN_NONE};

static sn_scene *rig_scene(sn_arena *arena) {
    return sn_scene_clone(arena, fbx_open(arena, fbx_rig_text(arena)).scene);
}

static void the_mannequin_and_a_walk_are_written(void **state) {
    const sn_scene *mannequin = sample_mannequin(*state);
    sn_source saved = fbx_round_trip(*state, mannequin, NULL, SN_ENCODING_KEEP);
    assert_true(fbx_file(&saved)->tree.is_binary);
    assert_int_equal(fbx_file(&saved)->tree.version, 7400);
    assert_int_equal(fbx_count(&saved, SN_FBX_POSE), fbx_count(&saved, SN_FBX_SKIN));
    int joints = 0;
    for (int i = 0; i < mannequin->nodes.count; i++) {
        const sn_fbx_object *model = &fbx_file(&saved)->graph.objects.items[saved.scene->nodes.items[i].origin];
        assert_non_null(sn_fbx_property(model, "RotationActive"));
        assert_non_null(sn_fbx_property(model, "InheritType"));
        joints += mannequin->nodes.items[i].kind != SN_NODE_PLAIN;
    }
    assert_int_equal(fbx_count(&saved, SN_FBX_SKELETON), joints);
    assert_true(sn_bytes_equal(fbx_save(*state, sample_mannequin(*state), NULL, USUAL, NULL), saved.bytes));
    fbx_round_trip(*state, sample_actor(*state, SAMPLE_WALK, 30, 40).scene, NULL, SN_ENCODING_ASCII);
}

static void new_files_are_in_centimetres_with_y_up(void **state) {
    sn_scene *scene = rig_scene(*state);
    scene->space = sn_space_z_up(1);
    scene->nodes.items[RIG_BODY].geometric.position = sn_v3(1, 2, 3);
    const sn_scene *saved = fbx_round_trip(*state, scene, NULL, SN_ENCODING_BINARY).scene;
    assert_near(saved->space.metres_per_unit, 0.01, 0);
    assert_v3_near(saved->nodes.items[RIG_HIPS].transform.translation, sn_v3(0, 0, -700), 1e-9);
    assert_non_null(saved->nodes.items[RIG_CAMERA].camera);
}

static void clusters_tell_blender_where_the_armature_is(void **state) {
    sn_scene *scene = rig_scene(*state);
    scene->nodes.items[RIG_HIPS].parent = RIG_LAMP;
    scene->nodes.items[RIG_LAMP].parent = RIG_BODY;
    const char *text = (const char *)fbx_round_trip(*state, scene, NULL, SN_ENCODING_ASCII).bytes.data;
    assert_contains(text, "TransformAssociateModel: *16 {\n\t\t\ta: 1,0,0,0,0,1,0,0,0,0,1,0,0,14,0,1\n");
}

static const sn_curve *random_curve(sn_arena *arena, uint64_t *seed) {
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, KEY_COUNT);
    double *values = SN_ARRAY(arena, double, KEY_COUNT);
    sn_segment *segments = SN_ARRAY(arena, sn_segment, KEY_COUNT);
    for (int key = 0; key < KEY_COUNT; key++) {
        times[key] = sn_seconds_to_ticks((key + random_between(seed, 1, 1.5)) / KEY_COUNT);
        sn_vec3 numbers = random_vector(seed, 2);
        values[key] = numbers.x;
        segments[key] = (sn_segment){(sn_interpolation)(random_bits(seed) % 4), numbers.y, numbers.z, SN_EVEN_WEIGHT,
                                     key % 2 ? 7.0 / 9 : SN_EVEN_WEIGHT};
    }
    sn_curve curve = {KEY_COUNT, times, values, segments, {(sn_extrapolation_mode)(random_bits(seed) % 5), -1}};
    curve.after = (sn_extrapolation){(sn_extrapolation_mode)(random_bits(seed) % 5), 2};
    return SN_COPY(arena, sn_curve, &curve, 1);
}

static void add_random_node(sn_scene *scene, sn_take *take, uint64_t *seed) {
    int index = sn_scene_add_node(scene, "same name", scene->nodes.count - 1, SN_NODE_JOINT);
    sn_transform *transform = &scene->nodes.items[index].transform;
    sn_vec3 *lengths[] = {&transform->translation, &transform->rotation_offset, &transform->rotation_pivot,
                          &transform->scale_offset, &transform->scale_pivot};
    sn_vec3 *angles[] = {&transform->rotation, &transform->pre_rotation, &transform->post_rotation};
    for (int i = 0; i < SN_COUNT(lengths); i++)
        *lengths[i] = random_vector(seed, 1);
    for (int i = 0; i < SN_COUNT(angles); i++)
        *angles[i] = random_vector(seed, 180);
    transform->scale = sn_v3_add(sn_v3(1, 1, 1), random_vector(seed, 0.5));
    transform->order = (sn_euler_order)(random_bits(seed) % 6);
    transform->inherit = (sn_inherit)(random_bits(seed) % 3);
    sn_track track = {index, index % 2 ? SN_CHANNEL_EULER : SN_CHANNEL_TRANSLATION, .constants = {0, 0.5, 0}};
    track.curves[0] = random_curve(scene->arena, seed);
    track.curves[2] = random_curve(scene->arena, seed);
    SN_PUSH(scene->arena, take->layers.items[0].tracks, track);
}

static void random_transforms_and_curves_survive(void **state) {
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        sn_scene *scene = sn_scene_new(*state);
        sn_take *take = sn_scene_add_take(scene, "take", -SN_TICKS_PER_SECOND, 3 * (sn_ticks)SN_TICKS_PER_SECOND);
        for (int i = 0; i < 5; i++)
            add_random_node(scene, take, &seed);
        fbx_round_trip(*state, scene, NULL, round % 2 ? SN_ENCODING_ASCII : SN_ENCODING_BINARY);
    }
}

static void quaternions_become_continuous_angles(void **state) {
    enum { FRAMES = 31 };
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "wheel", SN_NONE, SN_NODE_JOINT);
    sn_ticks times[FRAMES];
    double values[4][FRAMES];
    sn_track track = {.channel = SN_CHANNEL_QUATERNION};
    for (int part = 0; part < 4; part++) {
        for (int frame = 0; frame < FRAMES; frame++) {
            times[frame] = sn_frame_to_ticks(scene->rate, frame);
            values[part][frame] = sn_q_axis_angle(sn_v3(0, 0, 1), frame * 24 * SN_RADIANS).at[part];
        }
        track.curves[part] = sn_curve_linear(*state, times, values[part], FRAMES);
    }
    sn_take *take = sn_scene_add_take(scene, "spin", 0, times[FRAMES - 1]);
    SN_PUSH(*state, take->layers.items[0].tracks, track);
    const sn_scene *saved = fbx_round_trip(*state, scene, NULL, SN_ENCODING_BINARY).scene;
    assert_near(saved->takes.items[0].layers.items[0].tracks.items[0].curves[2]->values[FRAMES - 1], 720, 1e-3);
}

static void cameras_look_the_same_way(void **state) {
    sn_scene *scene = rig_scene(*state);
    sn_camera camera = {0, sn_q_identity(), 50, 36, 24, 1, 100, 8};
    scene->nodes.items[RIG_CAMERA].camera = scene->nodes.items[RIG_HIPS].camera = &camera;
    const sn_scene *saved = fbx_round_trip(*state, scene, NULL, SN_ENCODING_BINARY).scene;
    const sn_node *carrier = SN_LAST(saved->nodes);
    assert_string_equal(carrier->name, "Hips_camera");
    assert_near(carrier->camera->film_width, 36, 1e-9);
    assert_near(carrier->camera->ortho_height, 8, 1e-9);
    assert_v3_near(sn_scene_rest_world(*state, saved)[saved->nodes.count - 1].axes[0], sn_v3(0, 0, -1), 1e-9);
}

static void a_mesh_is_shared_only_under_one_skin(void **state) {
    sn_scene *scene = rig_scene(*state);
    sn_node *nodes = scene->nodes.items;
    sn_mesh mesh = *nodes[RIG_BODY].mesh;
    mesh.morph_count = 0;
    scene->takes.count = 0;
    nodes[RIG_BODY].mesh = nodes[RIG_LAMP].mesh = nodes[RIG_KNEE].mesh = &mesh;
    nodes[RIG_BODY].morph_weights = NULL;
    nodes[RIG_LAMP].skin = nodes[RIG_BODY].skin;
    sn_source saved = fbx_round_trip(*state, scene, NULL, SN_ENCODING_BINARY);
    assert_int_equal(fbx_count(&saved, SN_FBX_MESH), 2);
    assert_int_equal(fbx_count(&saved, SN_FBX_SKIN), 1);
    assert_string_equal(SN_LAST(saved.scene->nodes)->name, "Knee_mesh");
    assert_non_null(SN_LAST(saved.scene->nodes)->mesh);
}

static void surfaces_and_looks_survive(void **state) {
    const float normals[] = {0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, -1, 0, 1, 0, 1, 0, 0},
                uvs[] = {0, 1, 2, 3, 4, 5, 0, 1, 8, 9, 4, 5};
    const float colors[24] = {1, 0.5F, 0.25F, 1};
    const sn_uv_set sets[] = {{"first", uvs}, {"second", normals}};
    const sn_morph_shape shapes[] = {{-0.5, 1, (int[]){1}, normals}, {1, 1, (int[]){2}, normals}};
    sn_mesh mesh = {"mesh",        0,       3,      6, 2, normals, (int[]){0, 1, 2, 0, 1, 2},      (int[]){0, 3, 6},
                    (int[]){2, 1}, normals, colors, 2, 1, sets,    &(sn_morph){"bulge", 2, shapes}};
    sn_texture first = {"a/wood.png", sn_bytes_of_text("one")}, second = {"b/Wood.png", sn_bytes_of_text("two")};
    sn_material wood = {"wood", 0, sn_v3(1, 1, 1), sn_v3(0.1, 0.2, 0.3), 0.75, 0.25, 0.5, true, {&first, &second}};
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "plank", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[0].mesh = &mesh;
    for (int slot = 0; slot < 3; slot++)
        SN_PUSH(*state, scene->nodes.items[0].materials, slot == 1 ? NULL : &wood);

    const sn_node *saved = fbx_round_trip(*state, scene, NULL, SN_ENCODING_ASCII).scene->nodes.items;
    for (int i = 0; i < SN_COUNT(normals); i++)
        assert_near(saved->mesh->normals[i], normals[i], 0);
    assert_memory_equal(saved->mesh->colors, colors, sizeof colors);
    assert_memory_equal(saved->mesh->uv_sets[0].uvs, uvs, sizeof uvs);
    assert_string_equal(saved->mesh->uv_sets[1].name, "second");
    assert_int_equal(saved->mesh->face_slots[0], 2);
    assert_near(saved->mesh->morphs[0].shapes[0].full_weight, -0.5, 0);
    const sn_material *got = saved->materials.items[2];
    assert_v3_near(got->emission, wood.emission, 1e-12);
    assert_v3_near(sn_v3(got->opacity, got->roughness, got->metallic), sn_v3(0.75, 0.25, 0.5), 1e-12);
    assert_true(sn_bytes_equal(got->textures[SN_TEXTURE_NORMAL]->image, second.image));
    assert_string_equal(got->textures[SN_TEXTURE_NORMAL]->path, "Wood_2.png");

    sn_notes notes = {.arena = *state};
    SN_PUSH(*state, scene->nodes.items[0].properties, (sn_property){"Lcl Scaling", SN_PROPERTY_NUMBER});
    fbx_save(*state, scene, NULL, USUAL, &notes);
    assert_true(fbx_noted(&notes, SN_NOTE_DROPPED, "double-sided") &&
                fbx_noted(&notes, SN_NOTE_DROPPED, "Lcl Scaling"));
}

static void user_properties_keep_their_types(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "node", SN_NONE, SN_NODE_PLAIN);
    const char *const names[] = {"flag", "count", "number", "vector", "color", "text"};
    for (int type = 0; type < SN_COUNT(names); type++)
        SN_PUSH(*state, scene->nodes.items[0].properties,
                (sn_property){names[type], (sn_property_type)type, sn_v3(type != SN_PROPERTY_TEXT, 0, 0), ""});
    const sn_node *saved = fbx_round_trip(*state, scene, NULL, SN_ENCODING_ASCII).scene->nodes.items;
    for (int type = 0; type < SN_COUNT(names); type++)
        assert_int_equal(saved->properties.items[type].type, type);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_mannequin_and_a_walk_are_written),
        arena_test(new_files_are_in_centimetres_with_y_up),
        arena_test(clusters_tell_blender_where_the_armature_is),
        arena_test(random_transforms_and_curves_survive),
        arena_test(quaternions_become_continuous_angles),
        arena_test(cameras_look_the_same_way),
        arena_test(a_mesh_is_shared_only_under_one_skin),
        arena_test(surfaces_and_looks_survive),
        arena_test(user_properties_keep_their_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
