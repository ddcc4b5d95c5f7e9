#include "base/text.h"
#include "formats/gltf/gltf.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

static gltf_file open_composed(sn_arena *arena, const char *fields, const gltf_array *arrays, int count) {
    return gltf_open(arena, gltf_compose(arena, fields, arrays, count));
}

static void nodes_keep_their_order_and_matrices_are_decomposed(void **state) {
    gltf_file file = open_composed(*state,
                                   "'nodes':[{'translation':[1,0,0]},"
                                   "{'name':'top','children':[0],'matrix':[0,2,0,0,-2,0,0,0,0,0,2,0,5,6,7,1]}]",
                                   NULL, 0);
    const sn_node *nodes = file.scene->nodes.items;
    assert_string_equal(nodes[0].name, "");
    assert_int_equal(nodes[0].parent, 1);
    assert_v3_near(nodes[1].transform.rotation, sn_v3(0, 0, 90), 1e-9);
    assert_v3_near(sn_scene_rest_world(*state, file.scene)[0].origin, sn_v3(5, 8, 7), 1e-12);
}

static void extras_become_properties(void **state) {
    gltf_file file = open_composed(
        *state, "'nodes':[{'extras':{'on':true,'n':3,'x':0.5,'v':[1,2,3],'s':'é','deep':{'a':1}}}]", NULL, 0);
    const sn_property_type types[] = {SN_PROPERTY_BOOL, SN_PROPERTY_INT, SN_PROPERTY_NUMBER, SN_PROPERTY_VECTOR,
                                      SN_PROPERTY_TEXT};
    const sn_node *node = file.scene->nodes.items;
    assert_int_equal(node->properties.count, SN_COUNT(types));
    for (int i = 0; i < SN_COUNT(types); i++)
        assert_int_equal(node->properties.items[i].type, types[i]);
    assert_v3_near(node->properties.items[3].value, sn_v3(1, 2, 3), 0);
    assert_string_equal(node->properties.items[4].text, "é");
    sn_gltf_format.note_unread(&file.source, file.notes);
    assert_true(gltf_has_note(&file, SN_NOTE_DROPPED, "node extras"));
}

static void strips_and_fans_face_one_way(void **state) {
    const gltf_array arrays[] = {GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0),
                                 GLTF_BYTES("SCALAR", 0, 1, 3, 2)};
    gltf_file file = open_composed(*state,
                                   "'nodes':[{'mesh':0}],'materials':[{},{'name':'red'}],'meshes':[{'primitives':["
                                   "{'attributes':{'POSITION':0},'mode':5,'material':1},"
                                   "{'attributes':{'POSITION':0},'mode':1},"
                                   "{'attributes':{'POSITION':0},'mode':6,'indices':1}]}]",
                                   arrays, SN_COUNT(arrays));
    const sn_node *node = file.scene->nodes.items;
    const int corners[] = {0, 1, 2, 1, 3, 2, 5, 7, 4, 7, 6, 4}, slots[] = {0, 0, 1, 1};
    assert_int_equal(node->mesh->face_count, 4);
    assert_memory_equal(node->mesh->corner_points, corners, sizeof corners);
    assert_memory_equal(node->mesh->face_slots, slots, sizeof slots);
    assert_string_equal(node->materials.items[0]->name, "red");
    assert_null(node->materials.items[1]);
}

/* Three vertices of 8 bytes: signed x, y, z, a gap, u, v, a gap. Then a sparse index, and its x, y, z. */
static void strided_normalized_and_sparse_accessors(void **state) {
    gltf_file file = open_composed(
        *state,
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}],'accessors':["
        "{'bufferView':0,'componentType':5120,'normalized':true,'count':3,'type':'VEC3','sparse':{'count':1,"
        "'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':1,'byteOffset':1}}},"
        "{'bufferView':0,'byteOffset':4,'componentType':5121,'normalized':true,'count':3,'type':'VEC2'}],"
        "'bufferViews':[{'buffer':0,'byteLength':24,'byteStride':8},{'buffer':0,'byteOffset':24,'byteLength':4}],"
        "'buffers':[{'byteLength':28,"
        "'uri':'data:,%7F%80%00-%FF%33--%00%00%00-%00%00--%00%7F%00-%00%00--%01%00%00%81'}]",
        NULL, 0);
    const sn_mesh *mesh = file.scene->nodes.items[0].mesh;
    assert_v3_near(sn_v3_load(mesh->points), sn_v3(1, -1, 0), 0);
    assert_v3_near(sn_v3_load(mesh->points + 3), sn_v3(0, 0, -1), 0);
    assert_v3_near(sn_v3_load(mesh->points + 6), sn_v3(0, 1, 0), 0);
    assert_near(mesh->uv_sets[0].uvs[0], 1.0, 0);
    assert_near(mesh->uv_sets[0].uvs[1], 0.8, 1e-7);
}

static void weights_come_from_every_set(void **state) {
    const gltf_array arrays[] = {
        GLTF_TRIANGLE,
        GLTF_BYTES("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        GLTF_FLOATS("VEC4", 0.75F, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
        GLTF_BYTES("VEC4", 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        GLTF_FLOATS("VEC4", 0, 0.25F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    };
    gltf_file file = open_composed(*state,
                                   "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{}],'skins':[{'joints':[1,2]}],"
                                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,"
                                   "'JOINTS_1':3,'WEIGHTS_1':4}}]}]",
                                   arrays, SN_COUNT(arrays));
    const sn_node *nodes = file.scene->nodes.items;
    assert_int_equal(nodes[0].mesh->influence_starts[1], 2);
    assert_int_equal(nodes[0].mesh->influences[1].joint, 1);
    assert_near(nodes[0].mesh->influences[1].weight, 0.25, 0);
    assert_int_equal(nodes[0].kind, SN_NODE_PLAIN);
    assert_int_equal(nodes[2].kind, SN_NODE_JOINT);
}

/* An armature in centimetres with Z up, and hips 100 above its origin. */
static sn_vec3 bound_position(sn_arena *arena, const char *hips_rest, const char *spine_rest) {
    const gltf_array arrays[] = {
        GLTF_TRIANGLE,
        GLTF_BYTES("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
        GLTF_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -100, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,
                    -150, 1),
    };
    const char *fields =
        sn_text_format(arena,
                       "'nodes':[{'mesh':0,'skin':0},{'children':[2],'rotation':[-1,0,0,1],'scale':[0.01,0.01,0.01]},"
                       "{'children':[3],'translation':[0,0,100],'rotation':%s},{'translation':[0,0,50],'rotation':%s}],"
                       "'skins':[{'joints':[2,3],'inverseBindMatrices':3}],"
                       "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]",
                       hips_rest, spine_rest);
    return open_composed(arena, fields, arrays, SN_COUNT(arrays))
        .scene->nodes.items[0]
        .skin->joints[1]
        .bind_world.origin;
}

static void the_bind_pose_is_in_world_space(void **state) {
    assert_v3_near(bound_position(*state, "[0,0,0,1]", "[0,0,0,1]"), sn_v3(0, 1.5, 0), 1e-9);
    assert_v3_near(bound_position(*state, "[0.2,0,0,1]", "[0,0.3,0,1]"), sn_v3(0, 1.5, 0), 1e-9);
}

static void morphs_have_names_weights_and_tracks(void **state) {
    const gltf_array arrays[] = {GLTF_TRIANGLE, GLTF_FLOATS("VEC3", 0, 0, 0, 0, 0, 2, 0, 0, 0),
                                 GLTF_FLOATS("SCALAR", 0, 1), GLTF_FLOATS("SCALAR", 0, 1, 0.5F, 0)};
    gltf_file file = open_composed(
        *state,
        "'nodes':[{'mesh':0}],'meshes':[{'weights':[0,0.25],'extras':{'targetNames':['smile']},"
        "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1},{'NORMAL':1}]}]}],"
        "'animations':[{'samplers':[{'input':2,'output':3}],'channels':[{'sampler':0,'target':{'node':0,'path':"
        "'weights'}}]}]",
        arrays, SN_COUNT(arrays));
    const sn_node *node = file.scene->nodes.items;
    assert_string_equal(node->mesh->morphs[0].name, "smile");
    assert_int_equal(node->mesh->morphs[0].shapes->count, 1);
    assert_int_equal(node->mesh->morphs[0].shapes->points[0], 1);
    assert_int_equal(node->mesh->morphs[1].shapes->count, 0);
    assert_near(node->morph_weights[1], 0.25, 0);
    sn_sampler *sampler = sn_sampler_new(*state, file.scene, file.scene->takes.items);
    assert_near(sn_sampler_value(sampler, SECOND / 2, 0, SN_CHANNEL_MORPH, 0).x, 0.25, 1e-12);
    assert_near(sn_sampler_value(sampler, SECOND / 2, 0, SN_CHANNEL_MORPH, 1).x, 0.5, 1e-12);
}

static void samplers_step_slide_and_curve(void **state) {
    const gltf_array arrays[] = {GLTF_FLOATS("SCALAR", 1, 3), GLTF_FLOATS("VEC3", 0, 0, 0, 4, 0, 0),
                                 GLTF_FLOATS("VEC3", 9, 9, 9, 0, 0, 0, 3, 0, 0, -1, 0, 0, 4, 0, 0, 9, 9, 9)};
    gltf_file file =
        open_composed(*state,
                      "'nodes':[{},{},{}],'animations':[{'samplers':[{'input':0,'output':1,'interpolation':'STEP'},"
                      "{'input':0,'output':1},{'input':0,'output':2,'interpolation':'CUBICSPLINE'}],'channels':["
                      "{'sampler':0,'target':{'node':0,'path':'translation'}},"
                      "{'sampler':1,'target':{'node':1,'path':'translation'}},"
                      "{'sampler':2,'target':{'node':2,'path':'translation'}}]}]",
                      arrays, SN_COUNT(arrays));
    const sn_take *take = file.scene->takes.items;
    assert_string_equal(take->name, "test");
    assert_int_equal(take->start, SECOND);
    assert_int_equal(take->stop, 3 * SECOND);
    const sn_affine *world = world_at(*state, file.scene, 2 * SECOND);
    assert_near(world[0].origin.x, 0, 0);
    assert_near(world[1].origin.x, 2, 1e-12);
    assert_near(world[2].origin.x, 2 + 2 * (3 + 1) / 8.0, 1e-12);
    const sn_track *tracks = take->layers.items[0].tracks.items;
    assert_ptr_equal(tracks[0].curves[0]->times, tracks[2].curves[1]->times);
}

static void a_camera_keeps_its_angle_of_view(void **state) {
    gltf_file file = open_composed(*state,
                                   "'nodes':[{'camera':0}],'cameras':[{'type':'perspective',"
                                   "'perspective':{'yfov':1.5707963267948966,'aspectRatio':2,'znear':0.1}}]",
                                   NULL, 0);
    const sn_camera *camera = file.scene->nodes.items[0].camera;
    assert_near(camera->film_width / camera->film_height, 2, 1e-12);
    assert_near(camera->focal_length, camera->film_height / 2, 1e-12);
}

static void pictures_are_found_by_escaped_names_or_missed_with_a_warning(void **state) {
    sn_file_list files = gltf_compose(
        *state, "'images':[{'uri':'maps/a%20b%C3%A9.png'},{'uri':'gone.png'},{'uri':'../up.png'}]", NULL, 0);
    SN_PUSH(*state, files, (sn_file){"maps/a bé.png", sn_bytes_of_text(GLTF_PICTURE)});
    SN_PUSH(*state, files, (sn_file){"../up.png", sn_bytes_of_text(GLTF_PICTURE)});
    gltf_file file = gltf_open(*state, files);
    assert_int_equal(file.notes->list.count, 2);
    assert_true(gltf_has_note(&file, SN_NOTE_WARNING, "gone.png"));
    assert_true(gltf_has_note(&file, SN_NOTE_WARNING, "outside the file's folder"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(nodes_keep_their_order_and_matrices_are_decomposed),
        arena_test(extras_become_properties),
        arena_test(strips_and_fans_face_one_way),
        arena_test(strided_normalized_and_sparse_accessors),
        arena_test(weights_come_from_every_set),
        arena_test(the_bind_pose_is_in_world_space),
        arena_test(morphs_have_names_weights_and_tracks),
        arena_test(samplers_step_slide_and_curve),
        arena_test(a_camera_keeps_its_angle_of_view),
        arena_test(pictures_are_found_by_escaped_names_or_missed_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
