#include "base/text.h"
#include "formats/gltf/gltf.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

#define MESH(primitive) "'meshes':[{'primitives':[" primitive "]}]"
#define MOTION(sampler)                                                                                                \
    "'nodes':[{}],'animations':[{'samplers':[" sampler                                                                 \
    "],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"
#define EIGHT_BYTES "'buffers':[{'byteLength':8,'uri':'data:;base64,AQAAAAAAAAA='}]"
#define ACCESSOR(fields) EIGHT_BYTES ",'bufferViews':[{'buffer':0,'byteLength':8}],'accessors':[{" fields "}]"

typedef struct refusal {
    const char *fields, *message;
} refusal;

static void assert_refused(sn_arena *arena, sn_file_list files, const char *message) {
    gltf_file file;
    sn_error err;
    require(!gltf_try_open(arena, files, &file, &err), "a file that should give \"%s\" was read", message);
    assert_contains(err.message, message);
}

static void faults_of_structure_are_named(void **state) {
    static const refusal refusals[] = {
        {"'extensionsRequired':['KHR_materials_unlit','ACME_packed_keys']", "requires ACME_packed_keys,"},
        {"'nodes':{}", "\"nodes\" must be a list"},
        {"'nodes':[3]", "nodes[0] must be an object"},
        {"'nodes':[{},{'mesh':0}]", "nodes[1]: it refers to meshes[0], but the file has 0"},
        {"'nodes':[{'children':[-1]}]", "no index"},
        {"'nodes':[{'children':0}]", "no index"},
        {"'scene':1,'scenes':[{}]", "scenes[1]"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "already a child"},
        {"'nodes':[{'name':'loop','children':[1]},{'name':'loop','children':[0]}]", "loop"},
        {"'nodes':[{'scale':[1,1e300,1]}]", "3 finite numbers"},
        {"'skins':[{}]", "skins[0]: it has no joints"},
        {"'cameras':[{'type':'perspective'}]", "yfov"},
        {"'buffers':[{'byteLength':1,'uri':'other.bin'}]", "other.bin"},
        {"'buffers':[{'byteLength':1,'uri':'%2E%2E/other.bin'}]", "outside the file's folder"},
        {"'buffers':[{'byteLength':1,'uri':'file:other.bin'}]", "is an address"},
        {"'buffers':[{'byteLength':4,'uri':'data:;base64,AAAA'}]", "cut short: it has 3 of 4 bytes"},
        {EIGHT_BYTES ",'bufferViews':[{'buffer':0,'byteOffset':4,'byteLength':8}]", "past the end of buffers[0]"},
        {ACCESSOR("'bufferView':0,'componentType':5126,'type':'VEC3','count':1"), "past the end of bufferViews[0]"},
        {ACCESSOR("'componentType':5126,'type':'VEC3','count':50000000"), "far more elements"},
        {ACCESSOR("'componentType':5121,'type':'SCALAR','count':2,'sparse':{'count':2,"
                  "'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':0}}"),
         "must rise"},
    };
    for (int i = 0; i < SN_COUNT(refusals); i++)
        assert_refused(*state, gltf_compose(*state, refusals[i].fields, NULL, 0), refusals[i].message);
}

static void faults_of_data_are_named(void **state) {
    const gltf_array arrays[] = {
        GLTF_TRIANGLE,
        GLTF_FLOATS("VEC3", 0, NAN, 0),
        GLTF_BYTES("SCALAR", 0, 1, 3),
        GLTF_FLOATS("SCALAR", 1, 0),
        GLTF_FLOATS("VEC2", 0, 0),
        GLTF_BYTES("VEC4", 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        GLTF_FLOATS("SCALAR", 0),
    };
    static const refusal refusals[] = {
        {MESH("{'attributes':{'POSITION':1}}"), "not finite"},
        {MESH("{'attributes':{'POSITION':2}}"), "must be VEC3"},
        {MESH("{'attributes':{'POSITION':0},'indices':2}"), "meshes[0]: primitives[0]: index 2 names vertex 3"},
        {MESH("{'attributes':{'POSITION':0,'TEXCOORD_0':4}}"), "1 elements for 3 vertices"},
        {MESH("{'attributes':{'POSITION':0,'JOINTS_0':5}}"), "0 of WEIGHTS"},
        {MESH("{'attributes':{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':5}}") ",'nodes':[{'mesh':0,'skin':0}],"
                                                                          "'skins':[{'joints':[0]}]",
         "weighted to joint 1"},
        {MOTION("{'input':3,'output':0}"), "key 1 is earlier"},
        {MOTION("{'input':6,'output':0}"), "3 values where 1 keys need 1"},
        {MOTION("{'input':6,'output':0,'interpolation':'BEZIER'}"), "BEZIER"},
        {MOTION(""), "names no sampler"},
    };
    for (int i = 0; i < SN_COUNT(refusals); i++)
        assert_refused(*state, gltf_compose(*state, refusals[i].fields, arrays, SN_COUNT(arrays)), refusals[i].message);
}

static gltf_file sample(sn_arena *arena, const char *path) {
    sn_scene *scene = sn_scene_new(arena);
    for (int node = 0; node < 3; node++)
        sn_scene_add_node(scene, "n", node - 1, SN_NODE_JOINT);
    add_skinned_triangle(scene, 2, 0, 1);
    add_ramp(arena, sn_scene_add_take(scene, "t", 0, SECOND)->layers.items, 1, SN_CHANNEL_QUATERNION, sn_v3(0, 0, 0),
             sn_v3(10, 20, 30));
    return gltf_write(arena, scene, NULL, path);
}

static void every_cut_is_refused(void **state) {
    sn_bytes whole = sample(*state, "a.glb").source.bytes;
    for (size_t size = strlen("glTF"); size < whole.size; size++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_file cut = {"a.glb", {(const uint8_t *)sn_text_copy(arena, (const char *)whole.data, size), size}};
        assert_refused(arena, (sn_file_list){&cut, 1}, "cut short");
        sn_arena_free(arena);
    }
}

/* Digits are swapped for digits, so that most of the files are still JSON and get as far as their indices. */
static void whatever_is_read_can_be_written_and_read_again(void **state) {
    sn_bytes whole = sample(*state, "a.glb").source.bytes;
    uint64_t seed = 1;
    int opened = 0;
    for (int round = 0; round < 1500; round++) {
        sn_arena *arena = sn_arena_child(*state);
        char *bytes = sn_text_copy(arena, (const char *)whole.data, whole.size);
        for (int change = 0; change < 8; change++) {
            char *at = &bytes[random_bits(&seed) % whole.size];
            if (sn_ascii_is_digit(*at)) *at = (char)('0' + random_bits(&seed) % 10);
        }
        gltf_file file;
        sn_error err;
        if (gltf_try_open(arena, (sn_file_list){&(sn_file){"a.glb", {(uint8_t *)bytes, whole.size}}, 1}, &file, &err)) {
            assert_true(gltf_save(arena, &file, "b.gltf").scene->nodes.count >= file.scene->nodes.count);
            opened++;
        }
        sn_arena_free(arena);
    }
    assert_in_range(opened, 100, 1400);
}

static void json_is_recognized_in_any_encoding(void **state) {
    (void)state;
    assert_true(sn_gltf_format.recognizes(sn_bytes_of_text("\xEF\xBB\xBF\r\n {")));
    assert_true(sn_gltf_format.recognizes((sn_bytes){(const uint8_t *)"\xFE\xFF\0{", 4}));
    assert_false(sn_gltf_format.recognizes(sn_bytes_of_text("HIERARCHY {")));
    assert_false(sn_gltf_format.recognizes(sn_bytes_of_text("")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(faults_of_structure_are_named),
        arena_test(faults_of_data_are_named),
        arena_test(every_cut_is_refused),
        arena_test(whatever_is_read_can_be_written_and_read_again),
        cmocka_unit_test(json_is_recognized_in_any_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
