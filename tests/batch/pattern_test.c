#include "batch/pattern.h"

#include "base/list.h"
#include "support/check.h"

static void patterns_expand(void **state) {
    static const char *const cases[][3] = {
        {"out/{stem}.fbx", "a/b/run.v2.bvh", "out/run.v2.fbx"},
        {"out/{folder}/{stem}.fbx", "a/b/run.bvh", "out/a/b/run.fbx"},
        {"out/{folder}/{stem}.fbx", "run.bvh", "out/run.fbx"},
        {"{folder}/{stem}.fbx", "run.bvh", "run.fbx"},
        {"game_{folder}/{stem}.fbx", "run.bvh", "game_/run.fbx"},
        {"{stem}/{stem}.glb", "{folder} %s.bvh", "{folder} %s/{folder} %s.glb"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_string_equal(sn_pattern_expand(*state, cases[i][0], cases[i][1]), cases[i][2]);
    assert_int_equal(sn_pattern_fixed_length("out/x_{stem}/a.fbx"), strlen("out/"));
    assert_int_equal(sn_pattern_fixed_length("{stem}.fbx"), 0);
}

static void unknown_and_unclosed_names_are_refused(void **state) {
    sn_error err;
    assert_false(sn_pattern_check(*state, "{stem}/{fodler}.fbx", &err));
    assert_contains(err.message, "did you mean \"{folder}\"?");
    assert_false(sn_pattern_check(*state, "{stem.fbx", &err));
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(patterns_expand), arena_test(unknown_and_unclosed_names_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
