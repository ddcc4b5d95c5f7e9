/* Scenes that are saved over the glTF file that they came from. */
#include "base/text.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

enum { BODY, HIPS, SPINE, PROP };

#define ASSERT_AT(file, path, want) assert_string_equal(gltf_at(*state, &(file), path), want)
#define ASSERT_SAME(a, b, path) ASSERT_AT(a, path, gltf_at(*state, &(b), path))

/* A skinned, textured triangle with two takes. All its accessors share one view. */
static gltf_file character(sn_arena *arena, const char *more_fields) {
    const gltf_array arrays[] = {
        GLTF_TRIANGLE,
        GLTF_BYTES("VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
        GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
        GLTF_FLOATS("VEC2", 0, 0, 1, 0, 0, 1),
        GLTF_FLOATS("SCALAR", 0, 1),
        GLTF_FLOATS("VEC3", 0, 0, 0, 0, 0, 4),
        GLTF_FLOATS("VEC3", 0, 0, 0, 0, 2, 0),
        GLTF_FLOATS("SCALAR", 0.5F, 2),
        GLTF_FLOATS("VEC3", 1, 1, 1, 3, 3, 3),
    };
    const char *fields = sn_text_format(
        arena,
        "%s'extras':{'tool':[1,2.0]},'scenes':[{'nodes':[0,1]}],"
        "'nodes':[{'name':'body','mesh':0,'skin':0},"
        "{'name':'hips','children':[3,2],'extras':{'mass':2.0,'note':'a','deep':{'k':1}}},"
        "{'name':'spine','rotation':[0.5,0.5,0.5,0.5]},{'name':'prop','matrix':[2,0,0,0,0,2,0,0,0,0,2,0,1,2,3,1]}],"
        "'skins':[{'name':'rig','joints':[1,2],'skeleton':1}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'TEXCOORD_0':3},"
        "'material':0}]}],'materials':[{'occlusionTexture':{'index':0}}],'textures':[{'source':0}],"
        "'images':[{'uri':'maps/skin.png'}],"
        "'animations':[{'name':'walk','extras':{'loop':true},"
        "'samplers':[{'input':4,'output':5,'extras':{'mine':1}},{'input':4,'output':6}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}},"
        "{'sampler':1,'target':{'node':2,'path':'translation'}}]},"
        "{'name':'grow','samplers':[{'input':7,'output':8}],"
        "'channels':[{'sampler':0,'target':{'node':2,'path':'scale'}}]}]",
        more_fields);
    sn_file_list files = gltf_compose(arena, fields, arrays, SN_COUNT(arrays));
    SN_PUSH(arena, files, (sn_file){"maps/skin.png", sn_bytes_of_text(GLTF_PICTURE)});
    return gltf_open(arena, files);
}

static void remove_node(sn_scene *scene, int node) {
    bool *removed = SN_ARRAY(scene->arena, bool, scene->nodes.count);
    removed[node] = true;
    sn_scene_remove_nodes(scene, removed);
}

static void an_unedited_save_keeps_every_byte(void **state) {
    gltf_file file = character(*state, ""), saved = gltf_save(*state, &file, "other.GLTF");
    assert_int_equal(saved.files.count, file.files.count);
    for (int i = 0; i < file.files.count; i++)
        assert_true(sn_bytes_equal(saved.files.items[i].content, file.files.items[i].content));
    gltf_file binary = gltf_save(*state, &file, "a.glb");
    assert_true(sn_bytes_equal(gltf_save(*state, &binary, "b.glb").source.bytes, binary.source.bytes));
}

static void a_glb_holds_everything_and_changes_nothing(void **state) {
    gltf_file file = character(*state, ""), saved = gltf_save(*state, &file, "a.glb");
    assert_int_equal(saved.files.count, 1);
    ASSERT_AT(saved, "images", "[{'mimeType':'image/png','bufferView':1}]");
    const char *const kept[] = {"asset",  "extras",    "scenes",   "nodes",      "skins",
                                "meshes", "materials", "textures", "animations", "accessors"};
    for (int i = 0; i < SN_COUNT(kept); i++)
        ASSERT_SAME(saved, file, kept[i]);
    ASSERT_AT(saved, "extras/tool", "[1,2.0]");
}

static void an_edited_gltf_has_its_own_buffer_and_its_pictures(void **state) {
    gltf_file file = character(*state, "");
    file.scene->nodes.items[SPINE].name = "chest";
    gltf_file saved = gltf_save(*state, &file, "b.gltf");
    assert_int_equal(saved.files.count, 3);
    assert_string_equal(saved.files.items[1].path, "b.bin");
    assert_string_equal(saved.files.items[2].path, "maps/skin.png");
    ASSERT_AT(saved, "nodes/2", "{'name':'chest','rotation':[0.5,0.5,0.5,0.5]}");
}

static void only_the_edited_fields_of_nodes_change(void **state) {
    gltf_file file = character(*state, "");
    sn_node *nodes = file.scene->nodes.items;
    nodes[SPINE].transform.translation.x = 0.5;
    nodes[PROP].transform.translation.x = 7;
    nodes[HIPS].properties.items[1] = (sn_property){"count", SN_PROPERTY_INT, {.x = 3}};
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    ASSERT_AT(saved, "nodes/1/extras", "{'mass':2.0,'deep':{'k':1},'count':3}");
    ASSERT_AT(saved, "nodes/2", "{'name':'spine','rotation':[0.5,0.5,0.5,0.5],'translation':[0.5,0.0,0.0]}");
    ASSERT_AT(saved, "nodes/3", "{'name':'prop','translation':[7.0,2.0,3.0],'scale':[2.0,2.0,2.0]}");
    ASSERT_SAME(saved, file, "animations");
}

static void nodes_are_added_and_moved(void **state) {
    gltf_file file = character(*state, "");
    int top = sn_scene_add_node(file.scene, "top", SN_NONE, SN_NODE_PLAIN);
    file.scene->nodes.items[HIPS].parent = file.scene->nodes.items[SPINE].parent = top;
    file.scene->nodes.items[PROP].parent = SN_NONE;
    sn_node twin = file.scene->nodes.items[BODY];
    SN_PUSH(*state, file.scene->nodes, twin);
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    ASSERT_AT(saved, "scenes/0/nodes", "[0,4,3,5]");
    ASSERT_AT(saved, "nodes/1/children", "absent");
    ASSERT_AT(saved, "nodes/4/children", "[1,2]");
    ASSERT_AT(saved, "nodes/5", "{'name':'body','mesh':0,'skin':0}");
    ASSERT_AT(saved, "skins", "[{'name':'rig','joints':[1,2]}]");
}

static void a_replaced_track_leaves_the_other_channels(void **state) {
    gltf_file file = character(*state, "");
    sn_take *walk = file.scene->takes.items;
    walk->layers.items[0].tracks.count = 1;
    add_ramp(*state, walk->layers.items, PROP, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(8, 0, 0));
    SN_PUSH(*state, walk->events, (sn_event){"LeftFootstep", SPINE, SECOND / 2});
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    ASSERT_SAME(saved, file, "animations/0/samplers/0");
    ASSERT_AT(saved, "animations/0/extras/loop", "true");
    ASSERT_AT(saved, "nodes/3/matrix", "absent");
    assert_int_equal(saved.scene->takes.items[0].events.items[0].node, SPINE);
    const sn_affine *world = world_at(*state, saved.scene, SECOND / 2);
    assert_v3_near(world[SPINE].origin, sn_v3(0, 0, 2), 1e-6);
    assert_v3_near(world[PROP].origin, sn_v3(4, 0, 2), 1e-6);

    saved.scene->takes.items[0].events.count = 0;
    gltf_file untagged = gltf_save(*state, &saved, "a.glb");
    ASSERT_AT(untagged, "animations/0/extras", "{'loop':true}");
}

static void a_trimmed_take_starts_at_zero(void **state) {
    gltf_file file = character(*state, "");
    file.scene->takes.items[0].start = SECOND / 2;
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    const char *input = gltf_at(*state, &saved, "animations/0/samplers/0/input");
    ASSERT_AT(saved, sn_text_format(*state, "accessors/%s/max", input), "[0.5]");
    assert_v3_near(world_at(*state, saved.scene, SECOND / 2)[HIPS].origin, sn_v3(0, 0, 2), 1e-6);
}

static void removed_things_take_their_data_along(void **state) {
    gltf_file file = character(*state, "");
    remove_node(file.scene, BODY);
    file.scene->takes.items[0] = file.scene->takes.items[--file.scene->takes.count];
    gltf_file saved = gltf_save(*state, &file, "a.gltf");
    assert_int_equal(saved.files.count, 2);
    assert_int_equal(saved.files.items[1].content.size, (2 + 6) * sizeof(float));
    assert_int_equal(gltf_count(&saved, "meshes") + gltf_count(&saved, "materials") + gltf_count(&saved, "images"), 0);
    ASSERT_AT(saved, "skins", "[{'name':'rig','joints':[0,1],'skeleton':0}]");
    assert_near(sn_v3_length(world_at(*state, saved.scene, 2 * SECOND)[1].axes[0]), 3, 1e-6);
}

static void indices_that_an_unknown_extension_may_hold_stay(void **state) {
    gltf_file file =
        character(*state, "'extensionsUsed':['ACME_rig'],'extensions':{'ACME_rig':{'bone':2,'curve':'/accessors/6'}},");
    remove_node(file.scene, BODY);
    file.scene->takes.count = 0;
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    ASSERT_SAME(saved, file, "extensions");
    ASSERT_SAME(saved, file, "nodes/2");
    ASSERT_AT(saved, "accessors/6/count", "2");
    ASSERT_AT(saved, "accessors/5/bufferView", "absent");
    assert_int_equal(gltf_count(&saved, "accessors"), 7);
    assert_int_equal(saved.scene->nodes.count, 3);

    saved.scene->nodes.items[0].name = "pelvis";
    gltf_file again = gltf_save(*state, &saved, "a.glb");
    ASSERT_AT(again, "nodes/1/name", "'pelvis'");
    ASSERT_SAME(again, file, "nodes/2");
}

static void an_edited_material_keeps_what_the_scene_lacks(void **state) {
    gltf_file file = character(*state, "");
    sn_material red = *file.scene->nodes.items[BODY].materials.items[0];
    red.color = sn_v3(1, 0, 0);
    file.scene->nodes.items[BODY].materials.items[0] = &red;
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    assert_int_equal(gltf_count(&saved, "materials"), 1);
    ASSERT_AT(saved, "materials/0/pbrMetallicRoughness/baseColorFactor", "[1.0,0.0,0.0,1.0]");
    ASSERT_SAME(saved, file, "materials/0/occlusionTexture");
    ASSERT_SAME(saved, file, "meshes");
}

static void other_units_are_converted(void **state) {
    gltf_file file = character(*state, "");
    file.scene->space = sn_space_z_up(0.01);
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    assert_v3_near(world_at(*state, saved.scene, SECOND)[HIPS].origin, sn_v3(0, 0.04, 0), 1e-8);
    assert_v3_near(sn_v3_load(saved.scene->nodes.items[BODY].mesh->points + 6), sn_v3(0, 0, -0.01), 1e-8);
    assert_int_equal(gltf_count(&saved, "meshes"), 1);
}

static void short_weights_and_strided_keys_are_mended(void **state) {
    const gltf_array arrays[] = {GLTF_TRIANGLE, GLTF_BYTES("VEC4", 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
                                 GLTF_FLOATS("VEC4", 0.375F, 0.125F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)};
    gltf_file skinned = gltf_open(
        *state, gltf_compose(*state,
                             "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{}],'skins':[{'joints':[1,2]}],'meshes':"
                             "[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]",
                             arrays, SN_COUNT(arrays)));
    assert_near(gltf_save(*state, &skinned, "a.glb").scene->nodes.items[0].mesh->influences[0].weight, 0.75, 0);

    gltf_file strided = gltf_open(
        *state, gltf_compose(*state,
                             "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
                             "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}],'accessors':["
                             "{'bufferView':0,'componentType':5121,'count':2,'type':'SCALAR'},"
                             "{'bufferView':0,'byteOffset':1,'componentType':5121,'count':2,'type':'VEC3'}],"
                             "'bufferViews':[{'buffer':0,'byteLength':8,'byteStride':4}],"
                             "'buffers':[{'byteLength':8,'uri':'data:,%00%00%00%00%01%02%03%04'}]",
                             NULL, 0));
    gltf_file saved = gltf_save(*state, &strided, "a.glb");
    assert_null(strstr(gltf_at(*state, &saved, "bufferViews"), "byteStride"));
    assert_v3_near(world_at(*state, saved.scene, SECOND)[0].origin, sn_v3(2, 3, 4), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(an_unedited_save_keeps_every_byte),
        arena_test(a_glb_holds_everything_and_changes_nothing),
        arena_test(an_edited_gltf_has_its_own_buffer_and_its_pictures),
        arena_test(only_the_edited_fields_of_nodes_change),
        arena_test(nodes_are_added_and_moved),
        arena_test(a_replaced_track_leaves_the_other_channels),
        arena_test(a_trimmed_take_starts_at_zero),
        arena_test(removed_things_take_their_data_along),
        arena_test(indices_that_an_unknown_extension_may_hold_stay),
        arena_test(an_edited_material_keeps_what_the_scene_lacks),
        arena_test(other_units_are_converted),
        arena_test(short_weights_and_strided_keys_are_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
