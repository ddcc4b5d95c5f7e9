#include "base/path.h"
#include "base/platform.h"

#include "base/list.h"
#include "support/check.h"

static void splits_into_parts(void **state) {
    static const struct {
        const char *path, *folder, *stem, *extension;
    } cases[] = {{"a/b.c.fbx", "a", "b.c", ".fbx"},
                 {"walk", "", "walk", ""},
                 {"/x.bvh", "/", "x", ".bvh"},
                 {"v1.2//run", "v1.2", "run", ""},
                 {"a/.hidden", "a", ".hidden", ""},
                 {"C:\\é.glb", "C:\\", "é", ".glb"},
                 {"\\\\host\\art\\a.glb", "\\\\host\\art\\", "a", ".glb"},
                 {"a/..", "a", "..", ""}};
    for (int row = 0; row < SN_COUNT(cases); row++) {
        assert_string_equal(sn_path_folder(*state, cases[row].path), cases[row].folder);
        assert_string_equal(sn_path_stem(*state, cases[row].path), cases[row].stem);
        assert_string_equal(sn_path_extension(cases[row].path), cases[row].extension);
    }
    assert_string_equal(sn_path_with_suffix(*state, "a/b.c.fbx", ".events.json"), "a/b.c.events.json");
}

static void joins(void **state) {
    assert_string_equal(sn_path_join(*state, "a", "b"), "a/b");
    assert_string_equal(sn_path_join(*state, "/", "b"), "/b");
    assert_string_equal(sn_path_join(*state, "", "b"), "b");
    assert_string_equal(sn_path_join(*state, "a", "/b"), "/b");
    assert_string_equal(sn_path_join(*state, "a", "D:/b"), "D:/b");
}

static void normalizes(void **state) {
    const char *cases[][2] = {{"./a//b/../c/", "a/c"},
                              {"a/..", "."},
                              {"../a/../../b", "../../b"},
                              {"", ""},
                              {"/../a", "/a"},
                              {"C:\\a\\..\\b", "C:/b"},
                              {"\\\\host\\a", "//host/a"},
                              {"\\\\host\\a\\..\\b", "//host/a/b"},
                              {"//a", SN_IS_WINDOWS ? "//a" : "/a"}};
    for (int row = 0; row < SN_COUNT(cases); row++)
        assert_string_equal(sn_path_normalize(*state, cases[row][0]), cases[row][1]);
}

static void knows_what_stays_inside(void **state) {
    (void)state;
    const char *inside[] = {"a.bin", "./maps/skin.png", "maps\\..\\a.bin", "..a"};
    const char *outside[] = {"", "/a", "\\a", "C:a", "../a", "a/../../a/b", "..\\a", ".. /a", "./../a"};
    for (int row = 0; row < SN_COUNT(inside); row++)
        require(sn_path_stays_inside(inside[row]), "%s", inside[row]);
    for (int row = 0; row < SN_COUNT(outside); row++)
        require(!sn_path_stays_inside(outside[row]), "%s", outside[row]);
}

static void knows_what_windows_allows(void **state) {
    (void)state;
    const char *allowed[] = {"C:\\a b/../.c", "\\\\?\\C:\\a", "\\\\?\\UNC\\host\\art\\a", "console.fbx", "com0",
                             "com#",          "a.nul"};
    const char *refused[] = {"NUL", "a/con.tar.gz", "Aux .fbx", "lpt9/a", "a.", "a /b",
                             "a:b", "C:a",          "a?",       "a\tb",   "..."};
    for (int row = 0; row < SN_COUNT(allowed); row++)
        require(sn_path_suits_windows(allowed[row]), "%s", allowed[row]);
    for (int row = 0; row < SN_COUNT(refused); row++)
        require(!sn_path_suits_windows(refused[row]), "%s", refused[row]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(splits_into_parts),
        arena_test(joins),
        arena_test(normalizes),
        cmocka_unit_test(knows_what_stays_inside),
        cmocka_unit_test(knows_what_windows_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
