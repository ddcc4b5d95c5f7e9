#include "base/json.h"

#include "base/list.h"
#include "base/text.h"
#include "support/check.h"

static json_t *parsed(sn_arena *arena, const char *text) {
    sn_error err;
    json_t *value = sn_json_parse(arena, sn_bytes_of_text(text), &err);
    assert_ok(value, err);
    return value;
}

static const char *written(sn_arena *arena, const json_t *value, bool indented) {
    sn_buffer out = {.arena = arena};
    sn_json_write(&out, value, indented);
    return sn_buffer_text(&out);
}

static void compact_text_survives_a_round_trip(void **state) {
    const char *text = "{\"z\":[0.1,-7,1e-9,true,false,null,{},[]],\"a\\n\":\"é\\\"\\\\\\u0000\\u001b\"}";
    assert_string_equal(written(*state, parsed(*state, text), false), text);
    assert_string_equal(written(*state, parsed(*state, "\xEF\xBB\xBF[1]"), false), "[1]");
}

static void indenting_keeps_short_flat_values_on_a_line(void **state) {
    assert_string_equal(written(*state, parsed(*state, "{\"a\":[1,2.5],\"b\":[{\"c\":\"d\",\"e\":[]}]}"), true),
                        "{\n  \"a\": [1, 2.5],\n  \"b\": [\n    {\"c\": \"d\", \"e\": []}\n  ]\n}\n");
    assert_string_equal(written(*state, parsed(*state, sn_text_format(*state, "[\"%200s\"]", "")), true),
                        sn_text_format(*state, "[\n  \"%200s\"\n]\n", ""));
}

static void only_typed_text_keeps_whole_reals_apart_from_integers(void **state) {
    const char *text = "[2,2.0,-0.0,2.5,1e20]";
    sn_buffer out = {.arena = *state};
    sn_json_write_typed(&out, parsed(*state, text), false);
    assert_string_equal(sn_buffer_text(&out), text);
    assert_string_equal(written(*state, parsed(*state, text), false), "[2,2,-0,2.5,1e20]");
}

static void errors_give_the_place(void **state) {
    const char *cases[][2] = {{"{\n  \"a\": 1,\n}", "line 3, column 1"},
                              {"{\"a\":1,\"a\":2}", "duplicate"},
                              {"", "line 1"},
                              {"[1e999]", "overflow"},
                              {"[99999999999999999999, \"\\", "line 1"}};
    for (int row = 0; row < SN_COUNT(cases); row++) {
        sn_error err;
        assert_null(sn_json_parse(*state, sn_bytes_of_text(cases[row][0]), &err));
        assert_int_equal(err.status, SN_ERR_INPUT);
        assert_contains(err.message, cases[row][1]);
    }
}

static void huge_integers_read_as_reals(void **state) {
    const json_t *value =
        parsed(*state, "[-100000000000000000000, 5, \"\\\"100000000000000000000\", 0.5000000000000000000000]");
    assert_string_equal(written(*state, value, false), "[-1e20,5,\"\\\"100000000000000000000\",0.5]");
    assert_true(json_is_integer(json_array_get(value, 1)));
}

static void any_text_and_number_gives_a_value(void **state) {
    json_t *array = sn_json_own(*state, sn_json_numbers((double[]){2, NAN}, 2));
    json_array_append_new(array, sn_json_text("Sph\xE8re"));
    json_array_append_new(array, sn_json_text(NULL));
    assert_string_equal(written(*state, array, false), "[2,null,\"Sphère\",null]");
}

static void unknown_keys_are_refused_with_advice(void **state) {
    const char *known[] = {"steps", "output"};
    sn_error err;
    assert_ok(sn_json_check_keys(*state, parsed(*state, "{\"steps\":1}"), known, 2, &err), err);
    assert_false(sn_json_check_keys(*state, parsed(*state, "{\"ouput\":1}"), known, 2, &err));
    assert_string_equal(err.message, "unknown key \"ouput\"; did you mean \"output\"?");
    assert_false(sn_json_check_keys(*state, parsed(*state, "{\"colour\":1}"), known, 2, &err));
    assert_contains(err.message, "steps, output");
    assert_false(sn_json_check_keys(*state, parsed(*state, "[]"), known, 2, &err));
}

static void newer_versions_are_refused(void **state) {
    sn_error err;
    assert_ok(sn_json_check_version(parsed(*state, "{}"), 1, &err), err);
    assert_ok(sn_json_check_version(parsed(*state, "{\"version\":2}"), 2, &err), err);
    assert_false(sn_json_check_version(parsed(*state, "{\"version\":3}"), 2, &err));
    assert_contains(err.message, "version 3 is newer");
    assert_false(sn_json_check_version(parsed(*state, "{\"version\":\"1\"}"), 2, &err));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(compact_text_survives_a_round_trip),
        arena_test(indenting_keeps_short_flat_values_on_a_line),
        arena_test(only_typed_text_keeps_whole_reals_apart_from_integers),
        arena_test(errors_give_the_place),
        arena_test(huge_integers_read_as_reals),
        arena_test(any_text_and_number_gives_a_value),
        arena_test(unknown_keys_are_refused_with_advice),
        arena_test(newer_versions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
