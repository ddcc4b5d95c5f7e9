/* What fuzzing has found, each on the smallest input that shows it. */
#include "formats/document.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/record_edit.h"
#include "scene/convert.h"
#include "support/bvh_text.h"
#include "support/fbx_files.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

static sn_document *opened(sn_arena *arena, sn_bytes bytes) {
    sn_read_options options = sn_read_defaults();
    sn_error err;
    sn_document *document = sn_document_parse(arena, "in", bytes, (sn_neighbours){0}, &options, NULL, &err);
    assert_ok(document, err);
    return document;
}

/* Returns the reason if saving is refused. Otherwise requires that the file loads, and returns "saved". */
static const char *saving(sn_arena *arena, const sn_document *document, const char *path, sn_encoding encoding) {
    sn_write_options options = sn_write_defaults();
    options.encoding = encoding;
    sn_file_list files = {0};
    sn_error *err = SN_NEW(arena, sn_error);
    if (!sn_document_encode(arena, document, path, &options, NULL, &files, err)) return err->message;
    sn_bytes saved = files.items[0].content;
    opened(arena, (sn_bytes){(const uint8_t *)sn_text_copy(arena, (const char *)saved.data, saved.size), saved.size});
    return "saved";
}

static void assert_saving(sn_arena *arena, const sn_document *document, const char *outcome) {
    assert_contains(saving(arena, document, "out.fbx", SN_ENCODING_KEEP), outcome);
    assert_contains(saving(arena, document, "out.glb", SN_ENCODING_KEEP), outcome);
}

static sn_scene *skinned_triangle(sn_arena *arena) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_node(scene, "Body", SN_NONE, SN_NODE_PLAIN);
    sn_scene_add_node(scene, "Hips", SN_NONE, SN_NODE_JOINT);
    sn_scene_add_node(scene, "Knee", 1, SN_NODE_JOINT);
    add_skinned_triangle(scene, 0, 1, 2);
    return scene;
}

static void numbers_past_single_precision_are_not_written(void **state) {
    sn_scene *scene = skinned_triangle(*state);
    sn_document *document = sn_document_wrap(*state, scene);
    assert_saving(*state, document, "saved");
    sn_take *take = sn_scene_add_take(scene, "Far", 0, SECOND);
    add_ramp(*state, &take->layers.items[0], 2, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(1e39, 0, 0));
    assert_saving(*state, document, "take \"Far\": the numbers in the keys of \"Knee\" are too large");
    scene->nodes.items[1].transform.translation.x = 1e300;
    assert_saving(*state, document, "the transform of \"Hips\"");
}

static void absurd_weights_and_lenses_still_give_files_that_load(void **state) {
    sn_scene *scene = skinned_triangle(*state);
    sn_camera camera = {.aim = sn_q_identity(), .focal_length = 1e30, .film_width = 36, .film_height = 24};
    scene->nodes.items[0].morph_weights = (const double[]){1e39};
    scene->nodes.items[1].camera = &camera;
    assert_saving(*state, sn_document_wrap(*state, scene), "saved");
    camera = (sn_camera){.aim = sn_q_identity(), .film_width = 1e30, .film_height = 1, .ortho_height = 1e30};
    assert_saving(*state, sn_document_wrap(*state, scene), "saved");

    sn_layer *layer = sn_take_add_layer(*state, sn_scene_add_take(scene, "Far", 0, SECOND), "Heavy");
    layer->weight_curve = sn_curve_linear(*state, (const sn_ticks[]){0, SECOND}, (const double[]){0, 1e37}, 2);
    assert_contains(saving(*state, sn_document_wrap(*state, scene), "out.fbx", SN_ENCODING_KEEP), "layer \"Heavy\"");
}

static void an_unused_number_that_is_not_finite_is_replaced_once_it_counts(void **state) {
    const char *model =
        "Model: 1, \"Model::a\", \"Null\" { Properties70: { P: \"PreRotation\",\"\",\"\",\"\",nan,0,0 } }";
    sn_document *document = opened(*state, fbx_text(*state, "", model, "C: \"OO\",1,0"));
    document->scene->nodes.items[0].transform.order = SN_ZYX;
    assert_saving(*state, document, "saved");
}

static void a_lens_curve_that_the_camera_ignored_stays_without_effect(void **state) {
    const char *objects =
        "Model: 1, \"Model::a\", \"Camera\" {} NodeAttribute: 2, \"NodeAttribute::\", \"Camera\" { "
        "Properties70: { P: \"ApertureMode\",\"enum\",\"\",\"\",2 } } "
        "AnimationStack: 3, \"AnimStack::t\", \"\" {} AnimationLayer: 4, \"AnimLayer::l\", \"\" {} "
        "AnimationCurveNode: 5, \"AnimCurveNode::FocalLength\", \"\" {} "
        "AnimationCurve: 6, \"AnimCurve::\", \"\" { KeyTime: *1 { a: 0 } KeyValueFloat: *1 { a: 500 } }";
    const char *links = "C: \"OO\",1,0 C: \"OO\",2,1 C: \"OO\",4,3 C: \"OO\",5,4 C: \"OP\",5,2,\"FocalLength\" "
                        "C: \"OP\",6,5,\"d|FocalLength\"";
    sn_document *document = opened(*state, fbx_text(*state, "", objects, links));
    sn_space space = sn_space_y_up(1);
    sn_scene_convert_space(document->scene, &space);
    sn_write_options options = sn_write_defaults();
    sn_file_list files = {0};
    sn_error err;
    assert_ok(sn_document_encode(*state, document, "out.fbx", &options, NULL, &files, &err), err);
    sn_bytes saved = files.items[0].content;
    saved.data = (const uint8_t *)sn_text_copy(*state, (const char *)saved.data, saved.size);
    assert_false(sn_take_has_tracks(opened(*state, saved)->scene->takes.items));
}

static void a_mesh_with_a_morph_and_no_points_is_saved(void **state) {
    sn_scene *scene = skinned_triangle(*state);
    sn_morph morph = {"Smile", 1, &(sn_morph_shape){.full_weight = 1}};
    sn_mesh mesh = {.name = "Empty", .face_starts = (const int[]){0}, .morph_count = 1, .morphs = &morph};
    scene->nodes.items[0].mesh = &mesh;
    scene->nodes.items[0].skin = NULL;
    assert_saving(*state, sn_document_wrap(*state, scene), "saved");
}

static void the_root_is_part_of_nothing(void **state) {
    sn_bytes text = fbx_text(*state, "", "Model: 1, \"Model::a\", \"Null\" { }", "C: \"OO\",1,0 C: \"OO\",0,1");
    sn_document *document = opened(*state, text);
    document->scene->nodes.items[0].name = "b";
    assert_saving(*state, document, "saved");
}

static void only_the_first_header_states_the_version(void **state) {
    const char *heads = "FBXHeaderExtension: { FBXVersion: 7400 } FBXHeaderExtension: { FBXVersion: 6100 }";
    const char *model = "Model: 1, \"Model::a\", \"Null\" { FBXHeaderExtension: { FBXVersion: 6100 } }";
    sn_source source = fbx_open(*state, fbx_text(*state, heads, model, "C: \"OO\",1,0"));
    assert_string_equal(source.scene->nodes.items[0].name, "a");
}

static void mending_weights_uses_no_joint_that_the_skin_lacks(void **state) {
    const gltf_array arrays[] = {GLTF_TRIANGLE, GLTF_BYTES("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0),
                                 GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)};
    const char *fields = "'nodes':[{},{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],"
                         "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]";
    gltf_file file = gltf_open(*state, gltf_compose(*state, fields, arrays, SN_COUNT(arrays)));
    assert_int_equal(gltf_save(*state, &file, "out.glb").scene->nodes.items[1].skin->joint_count, 1);
}

static const char *as_ascii_with_record(sn_arena *arena, const char *name, sn_fbx_values values) {
    sn_source source = fbx_open(arena, fbx_rig_text(arena));
    sn_fbx_tree tree = fbx_file(&source)->tree;
    sn_fbx_add_values(arena, sn_fbx_edit(arena, &tree.root), name, values);
    sn_bytes binary;
    sn_error err;
    assert_ok(sn_fbx_emit_binary(arena, &tree, &binary, &err), err);
    return saving(arena, opened(arena, binary), "out.fbx", SN_ENCODING_ASCII);
}

static void records_that_ascii_cannot_spell_are_refused(void **state) {
    sn_fbx_value whole = sn_fbx_items('d', (const double[]){1e9}, 1),
                 half = sn_fbx_items('d', (const double[]){0.5}, 1);
    assert_contains(as_ascii_with_record(*state, "Edges", SN_FBX_VALUES(whole)), "saved");
    assert_contains(as_ascii_with_record(*state, "Edges", SN_FBX_VALUES(half)),
                    "\"Edges\" as it is; save it as binary");
    assert_contains(as_ascii_with_record(*state, "Two", SN_FBX_VALUES(half, half)), "\"Two\"");
    assert_contains(as_ascii_with_record(*state, "A: {", SN_FBX_VALUES(half)), "\"A: {\"");
    assert_contains(as_ascii_with_record(*state, "Content", SN_FBX_VALUES(sn_fbx_text("?"))), "\"Content\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(numbers_past_single_precision_are_not_written),
        arena_test(absurd_weights_and_lenses_still_give_files_that_load),
        arena_test(an_unused_number_that_is_not_finite_is_replaced_once_it_counts),
        arena_test(a_lens_curve_that_the_camera_ignored_stays_without_effect),
        arena_test(a_mesh_with_a_morph_and_no_points_is_saved),
        arena_test(the_root_is_part_of_nothing),
        arena_test(only_the_first_header_states_the_version),
        arena_test(mending_weights_uses_no_joint_that_the_skin_lacks),
        arena_test(records_that_ascii_cannot_spell_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
