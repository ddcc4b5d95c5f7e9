#include "formats/document.h"

#include "formats/bvh/bvh.h"
#include "scene/compare.h"
#include "support/check.h"
#include "support/text_files.h"

static const char EMPTY_GLTF[] = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"a\"}]}";

static sn_document *parse(sn_notes *notes, const char *path, const char *text, sn_read_options options, sn_error *err) {
    return sn_document_parse(notes->arena, path, sn_bytes_of_text(text), (sn_neighbours){0}, &options, notes, err);
}

static void unusable_content_is_named_with_its_cause(void **state) {
    static const char *const cases[][3] = {
        {"a.fbx", "", "a.fbx: the file is empty"},
        {"a.FBX", "hello", "a.FBX: it does not begin as FBX does"},
        {"a.txt", "hello", "a.txt: not a format that sinew reads (.fbx"},
        {"a.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"a.bvh", "HIERARCHY\nROOT Hips\n{\n", "a.bvh: "},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_error err;
        assert_null(parse(&(sn_notes){*state}, cases[i][0], cases[i][1], sn_read_defaults(), &err));
        assert_int_equal(err.status, SN_ERR_INPUT);
        assert_contains(err.message, cases[i][2]);
    }
}

static void content_outranks_the_extension(void **state) {
    sn_notes notes = {*state};
    sn_error err;
    const sn_document *document = parse(&notes, "walk.fbx", SLIDING_BVH, (sn_read_options){0.01, SN_UP_Y}, &err);
    assert_ok(document, err);
    assert_ptr_equal(document->format, &sn_bvh_format);
    require(notes.list.count == 1, "%d notes", notes.list.count);
    assert_string_equal(notes.list.items[0].text, "walk.fbx: its name says FBX, but it holds BVH");
}

static void only_what_is_not_given_is_inferred_and_that_is_no_edit(void **state) {
    sn_notes notes = {*state};
    sn_error err;
    const sn_document *document = parse(&notes, "a.bvh", SLIDING_BVH, (sn_read_options){0.5, SN_UP_UNSET}, &err);
    assert_ok(document, err);
    assert_near(document->scene->space.metres_per_unit, 0.5, 0);
    assert_true(sn_scene_equal(document->scene, document->source.scene));
    require(notes.list.count == 1, "%d notes", notes.list.count);
    assert_contains(notes.list.items[0].text, " up; --up sets it");
}

static void contradicting_a_stated_space_is_an_edit(void **state) {
    sn_error err;
    const sn_document *document =
        parse(&(sn_notes){*state}, "a.gltf", EMPTY_GLTF, (sn_read_options){0.01, SN_UP_Z}, &err);
    assert_ok(document, err);
    sn_space stated = sn_space_y_up(1), given = sn_space_z_up(0.01);
    assert_true(sn_space_equal(&document->source.scene->space, &stated));
    assert_true(sn_space_equal(&document->scene->space, &given));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(unusable_content_is_named_with_its_cause),
        arena_test(content_outranks_the_extension),
        arena_test(only_what_is_not_given_is_inferred_and_that_is_no_edit),
        arena_test(contradicting_a_stated_space_is_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
