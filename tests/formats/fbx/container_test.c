#include "base/text.h"
#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/record_edit.h"
#include "support/check.h"
#include "support/fbx_files.h"

#include <libdeflate.h>

static sn_bytes rig_as(sn_arena *arena, sn_encoding encoding, int year) {
    sn_source rig = fbx_open(arena, fbx_rig_text(arena));
    return fbx_save(arena, rig.scene, &rig, (sn_write_options){encoding, year}, NULL);
}

static const char *types_of(sn_arena *arena, const char *text) {
    sn_fbx_tree tree;
    sn_error err;
    assert_ok(sn_fbx_parse_ascii(arena, sn_bytes_of_text(text), &tree, &err), err);
    const sn_fbx_record *record = tree.root;
    while (record->children.count > 0)
        record = record->children.items[0];
    char *types = SN_ARRAY(arena, char, record->value_count + 1);
    for (int i = 0; i < record->value_count; i++)
        types[i] = sn_fbx_value_at(record, i).type;
    return types;
}

static void text_gets_the_types_of_binary_files(void **state) {
    static const char *const cases[][2] = {
        {"Objects: { Model: 5, \"Model::a\", \"Null\" }", "LSS"},
        {"C: \"OP\",1,2, \"d|X\"", "SLLS"},
        {"P: \"a\", \"Lcl Scaling\", \"\", \"A\",1,1,1", "SSSSDDD"},
        {"P: \"a\", \"KTime\", \"Time\", \"\",0", "SSSSL"},
        {"P: \"a\", \"enum\", \"\", \"U\",1, \"x~y\"", "SSSSIS"},
        {"KeyValueFloat: *1 { a: 1 }", "f"},
        {"UVIndex: *0 { a: }", "i"},
        {"Weights: *2 { a: 1\n,1 }", "d"},
        {"Default: 0", "D"},
        {"Shading: T", "C"},
        {"Unknown: 1, 2", "II"},
        {"Unknown: 1, 2.5, -nan(ind), 1.#INF", "DDDD"},
        {"Content: ,\n \"AA==\", \"AA==\"", "R"},
        {"Empty: \nNext: 1", ""},
    };
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_string_equal(types_of(*state, cases[i][0]), cases[i][1]);
}

static void records_survive_both_encodings_and_all_versions(void **state) {
    sn_source rig = fbx_open(*state, fbx_rig_text(*state));
    const int versions[] = {7400, 7400, 7500, 7500, 7500, 7700, 7700};
    for (int i = 0; i < SN_COUNT(versions); i++) {
        sn_source binary = fbx_open(*state, rig_as(*state, SN_ENCODING_BINARY, 2014 + i));
        sn_write_options as_text = {SN_ENCODING_ASCII, SN_NONE};
        sn_source text = fbx_open(*state, fbx_save(*state, binary.scene, &binary, as_text, NULL));
        assert_true(fbx_file(&binary)->tree.is_binary && !fbx_file(&text)->tree.is_binary);
        assert_int_equal(sn_fbx_load_u32(binary.bytes.data + 23), versions[i]);
        assert_int_equal(fbx_file(&text)->tree.version, versions[i]);
        assert_string_equal(fbx_changed_ids(*state, &rig, &binary), "");
        assert_string_equal(fbx_changed_ids(*state, &rig, &text), "");
    }
}

static void an_unedited_save_keeps_every_byte(void **state) {
    const sn_bytes files[] = {fbx_rig_text(*state), rig_as(*state, SN_ENCODING_BINARY, 2020)};
    for (int i = 0; i < SN_COUNT(files); i++) {
        sn_source source = fbx_open(*state, files[i]);
        sn_write_options keep = {SN_ENCODING_KEEP, SN_NONE};
        assert_true(
            sn_bytes_equal(fbx_save(*state, sn_scene_clone(*state, source.scene), &source, keep, NULL), files[i]));
    }
}

/* The SDK's rule: each byte is mixed with the time's digits and with the byte before it. */
static void mix(uint8_t *bytes, const uint8_t *key) {
    for (int i = 0; i < SN_FBX_FOOTER_ID_SIZE; i++)
        bytes[i] ^= key[i] ^ (i == 0 ? 0x40 : bytes[i - 1]);
}

static void the_footer_follows_from_the_id_and_the_time(void **state) {
    static const uint8_t secret[] = {0xe2, 0x4f, 0x7b, 0x5f, 0xcd, 0xe4, 0xc8, 0x6d,
                                     0xdb, 0xd8, 0xfb, 0xd7, 0x40, 0x58, 0xc6, 0x78};
    static const int digit_places[] = {17, 18, 5, 6, 11, 12, 8, 9, 20, 21, 0, 1, 2, 3, 14, 15};
    sn_source source = fbx_open(*state, rig_as(*state, SN_ENCODING_BINARY, SN_NONE));
    const sn_fbx_tree *tree = &fbx_file(&source)->tree;
    uint8_t id[SN_FBX_FOOTER_ID_SIZE], digits[SN_FBX_FOOTER_ID_SIZE];
    for (int i = 0; i < SN_FBX_FOOTER_ID_SIZE; i++) {
        id[i] = sn_fbx_child_value(tree->root, "FileId").bytes.data[i];
        digits[i] = sn_fbx_child_value(tree->root, "CreationTime").bytes.data[digit_places[i]];
    }
    mix(id, secret);
    mix(id, digits);
    assert_memory_equal(tree->footer_id.data, id, sizeof id);
    assert_int_equal(source.bytes.size % 16, 0);
}

static void a_file_cut_anywhere_is_refused(void **state) {
    sn_bytes text = fbx_rig_text(*state);
    sn_source binary = fbx_open(*state, rig_as(*state, SN_ENCODING_BINARY, SN_NONE));
    const sn_bytes whole[] = {
        {text.data, text.size - 1},
        {binary.bytes.data, (size_t)(fbx_file(&binary)->tree.footer_id.data - binary.bytes.data)}};
    for (int i = 0; i < SN_COUNT(whole); i++) {
        assert_null(fbx_refusal(*state, whole[i]));
        for (size_t size = 0; size < whole[i].size; size++) {
            sn_arena *scratch = sn_arena_child(*state);
            const char *message = fbx_refusal(scratch, (sn_bytes){whole[i].data, size});
            require(message, "file %d is read with %zu bytes", i, size);
            if (size > strlen(SN_FBX_MAGIC)) assert_contains(message, "cut short");
            sn_arena_free(scratch);
        }
    }
}

static void damaged_files_are_refused_or_can_be_saved(void **state) {
    const sn_bytes files[] = {fbx_rig_text(*state), rig_as(*state, SN_ENCODING_BINARY, SN_NONE)};
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
        sn_arena *scratch = sn_arena_child(*state);
        sn_bytes file = files[round % 2];
        uint8_t *data = SN_COPY(scratch, uint8_t, file.data, file.size);
        size_t place = 32 + random_bits(&seed) % (file.size - 32);
        data[place] = (uint8_t)(round % 2 ? random_bits(&seed) : '0' + random_bits(&seed) % 10);
        file.data = data;
        if (fbx_refusal(scratch, file)) {
            refused++;
        } else {
            sn_source source = fbx_open(scratch, file);
            sn_scene *scene = sn_scene_clone(scratch, source.scene);
            scene->takes.count = 0;
            assert_null(fbx_refusal(
                scratch, fbx_save(scratch, scene, &source, (sn_write_options){SN_ENCODING_BINARY, SN_NONE}, NULL)));
        }
        sn_arena_free(scratch);
    }
    assert_in_range(refused, 100, 900);
}

static sn_bytes with_deflated_points(sn_arena *arena, int stated_count) {
    const double points[9] = {0, 0, 0, 1, 0, 0, 0, 2, 0};
    uint8_t packed[256];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    size_t size = libdeflate_zlib_compress(compressor, points, sizeof points, packed, sizeof packed);
    libdeflate_free_compressor(compressor);
    sn_source rig = fbx_open(arena, rig_as(arena, SN_ENCODING_BINARY, SN_NONE));
    sn_fbx_tree tree = fbx_file(&rig)->tree;
    sn_fbx_record *objects = sn_fbx_edit_child(arena, sn_fbx_edit(arena, &tree.root), "Objects");
    sn_fbx_value array = {'d', .is_deflated = true, .count = stated_count, .bytes = {packed, size}};
    sn_fbx_set_child(arena, sn_fbx_edit_child(arena, objects, "Geometry"), "Vertices", array);
    sn_bytes file;
    sn_error err;
    assert_ok(sn_fbx_emit_binary(arena, &tree, &file, &err), err);
    return file;
}

static void compressed_arrays_are_read_and_pass_through(void **state) {
    sn_source source = fbx_open(*state, with_deflated_points(*state, 9));
    assert_near(source.scene->nodes.items[RIG_BODY].mesh->points[7], 2, 0);
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->nodes.items[RIG_BODY].name = "Torso";
    sn_source saved = fbx_round_trip(*state, scene, &source, SN_ENCODING_KEEP);
    assert_string_equal(fbx_changed_ids(*state, &source, &saved), "12");
    fbx_round_trip(*state, scene, &source, SN_ENCODING_ASCII);
    assert_contains(fbx_refusal(*state, with_deflated_points(*state, 12)), "Vertices: the compressed array is damaged");
    assert_contains(fbx_refusal(*state, with_deflated_points(*state, 1 << 27)), "an array has a wrong length");
}

static void errors_give_the_line_and_the_cause(void **state) {
    static const char *const cases[][2] = {
        {"Model 5 { }", "line 4: expected the name of a record"},
        {"A: *2 { a: 1 }", "line 4: the array does not have its stated length"},
        {"\nKeyAttrFlags: *1 { a: 1.5 }", "line 5: this array takes whole numbers"},
        {"A: { Content: , \"#\" }", "not base64"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_contains(fbx_refusal(*state, fbx_text(*state, "", cases[i][0], "")), cases[i][1]);
    assert_contains(fbx_refusal(*state, fbx_text(*state, "FBXHeaderExtension: { FBXVersion: 6000 }", "", "")),
                    "it is FBX 6.0");
    assert_contains(fbx_refusal(*state, sn_bytes_of_text("; FBX 5.8.0 project file\nModel: \"a\" { ? }")),
                    "it is FBX 5.8");
    sn_buffer deep = {.arena = *state};
    for (int i = 0; i < 1000; i++)
        sn_buffer_add_text(&deep, "A: {");
    assert_contains(fbx_refusal(*state, fbx_text(*state, "", sn_buffer_text(&deep), "")), "nest more than 64 deep");
}

static void windows_text_is_read_and_keeps_its_line_ends(void **state) {
    sn_bytes plain = fbx_rig_text(*state);
    sn_buffer text = {.arena = *state};
    sn_buffer_add_text(&text, "\xef\xbb\xbf");
    for (size_t i = 0; i < plain.size; i++) {
        if (plain.data[i] == '\n') sn_buffer_add_text(&text, "\r");
        sn_buffer_add(&text, &plain.data[i], 1);
    }
    sn_source source = fbx_open(*state, sn_buffer_bytes(&text));
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->nodes.items[RIG_HIPS].name = "a::b \"走る\"\n& \\";
    const char *saved = (const char *)fbx_round_trip(*state, scene, &source, SN_ENCODING_KEEP).bytes.data;
    assert_contains(saved, "\"Model::a::b &quot;走る&quot;&lf;& \\\"");
    assert_contains(saved, "; lights the knee\r\n");
    for (const char *end = strchr(saved, '\n'); end; end = strchr(end + 1, '\n'))
        assert_int_equal(end[-1], '\r');
    assert_false(sn_fbx_format.recognizes(sn_bytes_of_text("HIERARCHY\nROOT FBXHeaderExtension")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(text_gets_the_types_of_binary_files),
        arena_test(records_survive_both_encodings_and_all_versions),
        arena_test(an_unedited_save_keeps_every_byte),
        arena_test(the_footer_follows_from_the_id_and_the_time),
        arena_test(a_file_cut_anywhere_is_refused),
        arena_test(damaged_files_are_refused_or_can_be_saved),
        arena_test(compressed_arrays_are_read_and_pass_through),
        arena_test(errors_give_the_line_and_the_cause),
        arena_test(windows_text_is_read_and_keeps_its_line_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
