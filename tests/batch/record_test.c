#include "batch/record.h"

#include "support/check.h"
#include "support/temporary_folder.h"

#include <stdio.h>

typedef struct fixture {
    const temporary_folder *files;
    sn_recipe recipe;
    sn_file record;
} fixture;

static fixture save_one_build(const temporary_folder *files) {
    sn_arena *arena = files->arena;
    fixture test = {files, {.path = path_inside(files, "r.json"), .folder = files->path, .fingerprint = 42}};
    sn_clip clip = {path_inside(files, "a.bvh")};
    SN_PUSH(arena, clip.build.inputs, (sn_stamp){clip.input, true, 5, UINT64_MAX - 1, -7});
    SN_PUSH(arena, clip.build.inputs, (sn_stamp){"/elsewhere/new\nline.json"});
    SN_PUSH(arena, clip.build.outputs, (sn_stamp){path_inside(files, "out/a.fbx"), true, 9, 3, 11});
    sn_error err;
    test.record.path = path_inside(files, ".sinew/r.json.record");
    assert_ok(sn_record_save(arena, &test.recipe, &(sn_clip_list){&clip, 1}, &err), err);
    assert_ok(sn_file_read(arena, test.record.path, &test.record.content, &err), err);
    return test;
}

static sn_build load_build(const fixture *test) {
    sn_clip clip = {path_inside(test->files, "a.bvh")};
    sn_record_load(test->files->arena, &test->recipe, &(sn_clip_list){&clip, 1});
    return clip.build;
}

static sn_build load_from(const fixture *test, sn_bytes content) {
    sn_error err;
    remove(test->record.path); /* a new file is written without waiting for the disk */
    assert_ok(sn_files_write(test->files->arena, &(sn_file){test->record.path, content}, 1, &err), err);
    return load_build(test);
}

static void a_build_comes_back_for_the_same_steps_only(void **state) {
    fixture test = save_one_build(*state);
    sn_build build = load_build(&test);
    require(build.inputs.count == 2 && build.outputs.count == 1, "the lists differ");
    assert_true(build.inputs.items[0].hash == UINT64_MAX - 1 && build.inputs.items[0].modified_ns == -7);
    assert_false(build.inputs.items[1].found);
    assert_string_equal(build.inputs.items[1].path, "/elsewhere/new\nline.json");
    assert_string_equal(build.outputs.items[0].path, path_inside(test.files, "out/a.fbx"));
    test.recipe.fingerprint++;
    assert_int_equal(load_build(&test).inputs.count, 0);
}

static void any_damage_gives_no_build(void **state) {
    fixture test = save_one_build(*state);
    sn_bytes whole = test.record.content;
    for (size_t at = 0; at < whole.size; at++) {
        uint8_t *flipped = SN_COPY(test.files->arena, uint8_t, whole.data, whole.size);
        flipped[at] ^= 1;
        assert_int_equal(load_from(&test, (sn_bytes){flipped, whole.size}).inputs.count, 0);
        assert_int_equal(load_from(&test, (sn_bytes){whole.data, at}).inputs.count, 0);
    }
}

static void add_number(sn_buffer *record, uint64_t number) {
    for (size_t byte = 0; byte < sizeof number; byte++)
        sn_buffer_repeat(record, (uint8_t)(number >> (8 * byte)), 1);
}

static void a_cut_record_with_a_fitting_hash_gives_no_build(void **state) {
    fixture test = save_one_build(*state);
    for (size_t size = 0; size < test.record.content.size - 2 * sizeof(uint64_t); size++) {
        sn_bytes body = {test.record.content.data + sizeof(uint64_t), size};
        sn_buffer record = {.arena = test.files->arena};
        add_number(&record, size + sizeof(uint64_t));
        sn_buffer_add(&record, body.data, size);
        add_number(&record, sn_hash(body));
        assert_int_equal(load_from(&test, sn_buffer_bytes(&record)).inputs.count, 0);
    }
}

static void an_added_build_counts_once_it_is_whole(void **state) {
    fixture test = save_one_build(*state);
    sn_clip clip = {path_inside(test.files, "a.bvh"), .build = load_build(&test)};
    require(clip.build.outputs.count == 1, "the build is lost");
    clip.build.outputs.items[0].hash = 4;
    sn_record_add(test.files->arena, &test.recipe, &clip);
    sn_bytes longer;
    sn_error err;
    assert_ok(sn_file_read(test.files->arena, test.record.path, &longer, &err), err);
    assert_true(longer.size > test.record.content.size);
    for (size_t size = test.record.content.size; size <= longer.size; size++) {
        sn_build build = load_from(&test, (sn_bytes){longer.data, size});
        require(build.outputs.count == 1, "the earlier build is lost");
        assert_int_equal(build.outputs.items[0].hash, size == longer.size ? 4 : 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_build_comes_back_for_the_same_steps_only),
        folder_test(any_damage_gives_no_build),
        folder_test(a_cut_record_with_a_fitting_hash_gives_no_build),
        folder_test(an_added_build_counts_once_it_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
