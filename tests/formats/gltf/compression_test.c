/* Files that need extensions: meshopt is decoded, Draco passes through, and those for looks are let be. */
#include "base/text.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/meshopt.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

#define BYTES(...) ((sn_bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
#define ZEROS_8 0, 0, 0, 0, 0, 0, 0, 0
#define ZEROS_24 ZEROS_8, ZEROS_8, ZEROS_8

/* Two elements of four bytes. From the baseline 10, 20, 30, 40 their deltas are, byte by byte: none; +1 and +50 in two
 * bits; -1 and +3 in four; +2 and -2 in eight. */
#define ATTRIBUTES                                                                                                     \
    0xA0, 0, 1, 0xB0, 0, 0, 0, 100, 2, 0x16, 0, 0, 0, 0, 0, 0, 0, 3, 4, 3, 0, 0, 0, 0, 0, 0, ZEROS_8, ZEROS_24, 0, 0,  \
        0, 0, 10, 20, 30, 40

/* Three new points; the next new point on the last edge but one; point 9 on the last edge; and three recent points. */
#define TRIANGLES 0xE1, 0xF0, 0x10, 0x0F, 0xFF, 18, 0x23, 1, ZEROS_8, ZEROS_8

static bool try_decode(sn_arena *arena, const char *mode, const char *filter, int count, int stride, sn_bytes packed,
                       sn_bytes *out, sn_error *err) {
    json_t *settings = json_pack("{ss ss si si}", "mode", mode, "filter", filter, "count", count, "byteStride", stride);
    return sn_gltf_meshopt_decode(arena, sn_json_own(arena, settings), packed, out, err);
}

static void assert_decodes(sn_arena *arena, const char *mode, const char *filter, int stride, sn_bytes packed,
                           sn_bytes want) {
    sn_bytes got;
    sn_error err;
    assert_ok(try_decode(arena, mode, filter, (int)want.size / stride, stride, packed, &got, &err), err);
    assert_memory_equal(got.data, want.data, want.size);
}

static void each_meshopt_mode_is_decoded(void **state) {
    assert_decodes(*state, "ATTRIBUTES", "NONE", 4, BYTES(ATTRIBUTES), BYTES(10, 21, 29, 42, 10, 71, 32, 40));
    assert_decodes(*state, "TRIANGLES", "NONE", 2, BYTES(TRIANGLES),
                   BYTES(0, 0, 1, 0, 2, 0, 2, 0, 1, 0, 3, 0, 2, 0, 3, 0, 9, 0, 8, 0, 3, 0, 2, 0));
    /* +5 on the first baseline, +64 on the second, -1 on the first. */
    assert_decodes(*state, "INDICES", "NONE", 2, BYTES(0xD1, 20, 0x81, 2, 2, 0, 0, 0, 0), BYTES(5, 0, 64, 0, 4, 0));
}

/* Each stream is one element, equal to its baseline. */
static void each_meshopt_filter_is_undone(void **state) {
    /* 3 * 2^-1 is 1.5. */
    assert_decodes(*state, "ATTRIBUTES", "EXPONENTIAL", 4, BYTES(0xA0, ZEROS_8, ZEROS_24, 3, 0, 0, 0xFF),
                   BYTES(0, 0, 0xC0, 0x3F));
    /* The octahedron's corner is -Z. */
    assert_decodes(*state, "ATTRIBUTES", "OCTAHEDRAL", 4, BYTES(0xA0, ZEROS_8, ZEROS_24, 127, 127, 127, 9),
                   BYTES(0, 0, 0x81, 9));
    /* Y is left out, and Z is 1 / sqrt(2), which is 0x5A82 of 0x7FFF. */
    assert_decodes(*state, "ATTRIBUTES", "QUATERNION", 8, BYTES(0xA0, ZEROS_8, ZEROS_24, 127, 0, 0, 0, 0, 0, 125, 0),
                   BYTES(0, 0, 0x82, 0x5A, 0x82, 0x5A, 0, 0));
}

static void cut_or_damaged_streams_stay_within_their_bytes(void **state) {
    const sn_bytes streams[] = {BYTES(ATTRIBUTES), BYTES(TRIANGLES)};
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        sn_bytes whole = streams[round % 2], out;
        size_t size = round < 200 ? (size_t)round / 2 % whole.size : whole.size;
        uint8_t *bytes = SN_COPY(*state, uint8_t, whole.data, size);
        if (size == whole.size) bytes[random_bits(&seed) % size] = (uint8_t)random_bits(&seed);
        sn_error err;
        bool decoded = try_decode(*state, round % 2 ? "TRIANGLES" : "ATTRIBUTES", "NONE", round % 2 ? 12 : 2, 4,
                                  (sn_bytes){bytes, size}, &out, &err);
        assert_true(size == whole.size || !decoded);
    }
}

static void a_meshopt_file_is_read_and_saved_plain(void **state) {
    const sn_bytes packed = BYTES(ATTRIBUTES);
    const char *fields =
        sn_text_format(*state,
                       "'extensionsUsed':['EXT_meshopt_compression'],'extensionsRequired':['EXT_meshopt_compression'],"
                       "'buffers':[{'uri':'a.bin','byteLength':%zu},{'byteLength':8,'extensions':{'EXT_meshopt_"
                       "compression':{'fallback':true}}}],"
                       "'bufferViews':[{'buffer':1,'byteLength':8,'extensions':{'EXT_meshopt_compression':"
                       "{'buffer':0,'byteLength':%zu,'byteStride':4,'count':2,'mode':'ATTRIBUTES'}}}],"
                       "'accessors':[{'bufferView':0,'componentType':5121,'count':2,'type':'SCALAR'},"
                       "{'bufferView':0,'componentType':5121,'count':2,'type':'VEC3'}],'nodes':[{}],"
                       "'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,"
                       "'path':'translation'}}]}]",
                       packed.size, packed.size);
    sn_file_list files = gltf_compose(*state, fields, NULL, 0);
    SN_PUSH(*state, files, (sn_file){"a.bin", packed});
    gltf_file file = gltf_open(*state, files), saved = gltf_save(*state, &file, "a.glb");
    assert_v3_near(world_at(*state, saved.scene, 21 * SECOND)[0].origin, sn_v3(42, 10, 71), 0);
    assert_string_equal(gltf_at(*state, &saved, "extensionsRequired"), "absent");
    assert_true(gltf_has_note(&saved, SN_NOTE_DROPPED, "EXT_meshopt_compression"));
}

/* The second view stands for Draco's data. */
static gltf_file draco_character(sn_arena *arena) {
    sn_file_list files = gltf_compose(
        arena,
        "'extensionsUsed':['KHR_draco_mesh_compression'],'extensionsRequired':['KHR_draco_mesh_compression'],"
        "'buffers':[{'uri':'a.bin','byteLength':8}],'bufferViews':[{'buffer':0,'byteLength':4},{'buffer':0,'byteOffset'"
        ":4,'byteLength':4}],"
        "'accessors':[{'bufferView':0,'componentType':5121,'count':1,'type':'SCALAR'},"
        "{'componentType':5126,'count':1,'type':'VEC3'},{'componentType':5126,'count':9000000,'type':'VEC3'},"
        "{'componentType':5121,'count':9000000,'type':'VEC4'},{'componentType':5126,'count':9000000,'type':'VEC4'}],"
        "'materials':[{'name':'skin'}],'meshes':[{'name':'Body','primitives':[{'material':0,"
        "'attributes':{'POSITION':2,'JOINTS_0':3,'WEIGHTS_0':4},"
        "'extensions':{'KHR_draco_mesh_compression':{'bufferView':1,'attributes':{'POSITION':0}}}}]}],"
        "'skins':[{'joints':[1]}],'nodes':[{'mesh':0,'skin':0},{'name':'Hips'}],"
        "'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':1,'path':'"
        "translation'}}]}]",
        NULL, 0);
    SN_PUSH(arena, files, (sn_file){"a.bin", sn_bytes_of_text("keysDRAC")});
    return gltf_open(arena, files);
}

static void a_draco_mesh_passes_through_an_edit_of_the_takes(void **state) {
    gltf_file file = draco_character(*state);
    assert_int_equal(file.scene->nodes.items[1].kind, SN_NODE_JOINT);
    file.scene->takes.count = 0;
    sn_take *take = sn_scene_add_take(file.scene, "rise", 0, SECOND);
    add_ramp(*state, take->layers.items, 1, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(0, 2, 0));
    gltf_file saved = gltf_save(*state, &file, "a.gltf");
    assert_string_equal(gltf_at(*state, &saved, "nodes/0"), "{'mesh':0,'skin':0}");
    assert_string_equal(gltf_at(*state, &saved, "meshes/0/primitives/0/material"), "0");
    assert_string_equal(
        gltf_at(*state, &saved, "meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView"), "0");
    assert_memory_equal(saved.files.items[1].content.data, "DRAC", 4);
    assert_v3_near(world_at(*state, saved.scene, SECOND)[1].origin, sn_v3(0, 2, 0), 0);

    sn_scene_remove_nodes(file.scene, (const bool[]){true, false});
    saved = gltf_save(*state, &file, "a.glb");
    assert_string_equal(gltf_at(*state, &saved, "extensionsRequired"), "absent");
}

static void work_that_needs_a_draco_mesh_is_refused_by_name(void **state) {
    gltf_file file = draco_character(*state);
    file.scene->space.metres_per_unit = 0.01;
    const sn_format *formats[] = {&sn_fbx_format, &sn_gltf_format};
    for (int i = 0; i < SN_COUNT(formats); i++) {
        sn_writing writing = {*state, "a.glb", file.scene, i ? &file.source : NULL, {SN_ENCODING_KEEP, SN_NONE}};
        sn_error err;
        assert_false(formats[i]->write(&writing, &(sn_file_list){0}, &err));
        assert_contains(err.message, "the mesh \"Body\", which is in KHR_draco_mesh_compression");
    }
}

static void an_unknown_extension_for_looks_may_be_required(void **state) {
    const char *fields = "'extensionsUsed':['ACME_ink'],'extensionsRequired':['ACME_ink'],"
                         "'materials':[{'extensions':{'ACME_ink':{}}}],'nodes':[{}]";
    assert_int_equal(gltf_open(*state, gltf_compose(*state, fields, NULL, 0)).scene->nodes.count, 1);
    fields = sn_text_format(*state, "%s,'scenes':[{'extensions':{'ACME_ink':{}}}]", fields);
    gltf_file file;
    sn_error err;
    assert_false(gltf_try_open(*state, gltf_compose(*state, fields, NULL, 0), &file, &err));
    assert_contains(err.message, "requires ACME_ink");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_meshopt_mode_is_decoded),
        arena_test(each_meshopt_filter_is_undone),
        arena_test(cut_or_damaged_streams_stay_within_their_bytes),
        arena_test(a_meshopt_file_is_read_and_saved_plain),
        arena_test(a_draco_mesh_passes_through_an_edit_of_the_takes),
        arena_test(work_that_needs_a_draco_mesh_is_refused_by_name),
        arena_test(an_unknown_extension_for_looks_may_be_required),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
