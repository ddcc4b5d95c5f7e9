#include "op/options.h"

#include "op/op_json.h"
#include "support/check.h"

typedef struct settings {
    bool loop, plant;
    int count, side;
    double scale;
    sn_numbers times;
    const char *label, *rig;
    sn_text_list tags, clips;
} settings;

static const char *const sides[] = {"left", "right", NULL};

static const sn_option options[] = {
    {"loop", SN_OPTION_FLAG, .offset = offsetof(settings, loop), "Loops."},
    {"plant", SN_OPTION_FLAG, .offset = offsetof(settings, plant), "Plants.", .initial = "true"},
    {"count", SN_OPTION_INT, .offset = offsetof(settings, count), "Counts.", .initial = "4", .least = 1, .most = 9},
    {"side", SN_OPTION_CHOICE, .offset = offsetof(settings, side), "Picks.", .choices = sides},
    {"scale", SN_OPTION_NUMBER, .offset = offsetof(settings, scale), "Scales."},
    {"times", SN_OPTION_NUMBERS, .offset = offsetof(settings, times), "Times."},
    {"label", SN_OPTION_TEXT, .offset = offsetof(settings, label), "Labels."},
    {"rig", SN_OPTION_FILE, .offset = offsetof(settings, rig), "Rigs.", .required = true},
    {"tags", SN_OPTION_TEXTS, .offset = offsetof(settings, tags), "Tags."},
    {"clips", SN_OPTION_FILES, .offset = offsetof(settings, clips), "Clips.", .positional = true},
};

static const sn_option_group group = {options, SN_COUNT(options)};

static bool bind(sn_arena *arena, const char *json, settings *out, sn_error *err) {
    sn_arguments arguments = {sn_json_parse(arena, sn_bytes_of_text(json), err), "project"};
    assert_ok(arguments.values, *err);
    memset(out, 0x55, sizeof *out);
    return sn_options_bind(arena, group, &arguments, out, err);
}

static void what_is_not_given_takes_its_default(void **state) {
    settings got;
    sn_error err;
    assert_ok(bind(*state, "{\"rig\": \"rigs\\\\hero.fbx\", \"label\": null}", &got, &err), err);
    assert_true(!got.loop && got.plant && isnan(got.scale));
    assert_int_equal(got.count, 4);
    assert_int_equal(got.side, SN_NONE);
    assert_int_equal(got.times.count, 0);
    assert_null(got.label);
    assert_string_equal(got.rig, "project/rigs/hero.fbx");
}

static void typed_text_and_json_values_mean_the_same(void **state) {
    static const char *const forms[] = {
        "{\"rig\": \"/a\", \"loop\": true, \"plant\": false, \"count\": 9.0, \"side\": \"right\", \"scale\": -0.1,"
        " \"times\": [-1, 2.5], \"label\": \"007\"}",
        "{\"rig\": \"/a\", \"loop\": \"true\", \"plant\": \"False\", \"count\": \"9\", \"side\": \"RIGHT\","
        " \"scale\": \"-.1\", \"times\": \"-1, 25e-1\", \"label\": \"007\"}",
    };
    for (int i = 0; i < SN_COUNT(forms); i++) {
        settings got;
        sn_error err;
        assert_ok(bind(*state, forms[i], &got, &err), err);
        assert_true(got.loop && !got.plant && got.count == 9 && got.side == 1 && got.scale == -0.1);
        assert_true(got.times.count == 2 && got.times.values[0] == -1 && got.times.values[1] == 2.5);
        assert_string_equal(got.label, "007");
        assert_string_equal(got.rig, "/a");
    }
}

static void a_list_is_given_as_a_list_or_as_one_string(void **state) {
    settings got;
    sn_error err;
    assert_ok(bind(*state, "{\"rig\": \"a\", \"tags\": \"x,y\", \"clips\": [\"b\", \"../c\"]}", &got, &err), err);
    assert_int_equal(got.tags.count, 1);
    assert_string_equal(got.tags.items[0], "x,y");
    sn_text_list files = sn_option_files(*state, &options[SN_COUNT(options) - 1], &got);
    assert_int_equal(files.count, 2);
    assert_string_equal(files.items[0], "project/b");
    assert_string_equal(files.items[1], "project/../c");
}

static void a_bad_value_is_told_what_would_do(void **state) {
    static const char *const cases[][2] = {
        {"{}", "\"rig\" is missing: rigs"},
        {"{\"rig\": \"\"}", "\"rig\" takes the path of a file"},
        {"{\"count\": 10}", "\"count\" takes a whole number (1 to 9), not 10"},
        {"{\"count\": 2.5}", "not 2.5"},
        {"{\"scale\": \"1,5\"}", "takes a number, not \"1,5\""},
        {"{\"scale\": \"nan\"}", "takes a number"},
        {"{\"scale\": \"1e999\"}", "takes a number"},
        {"{\"scale\": [1]}", "takes a number"},
        {"{\"side\": \"rihgt\"}", "one of left, right, not \"rihgt\"; did you mean \"right\"?"},
        {"{\"times\": \"1,\"}", "numbers with commas"},
        {"{\"times\": [1, \"x\"]}", "numbers with commas"},
        {"{\"loop\": 1}", "true or false"},
        {"{\"label\": 7}", "takes text, not 7"},
        {"{\"rig\": \"a\", \"tags\": [\"a\", 7]}", "\"tags\" takes text, not 7"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        settings got;
        sn_error err;
        assert_false(bind(*state, cases[i][0], &got, &err));
        assert_int_equal(err.status, SN_ERR_USAGE);
        assert_contains(err.message, cases[i][1]);
    }
}

static void the_description_gives_typed_defaults_ranges_and_choices(void **state) {
    const sn_op op = {"pose", "Poses", "Help.", "sinew pose a.fbx"};
    sn_option_groups groups = {0};
    SN_PUSH(*state, groups, group);
    const json_t *described = json_object_get(sn_op_to_json(*state, &op, &groups), "options");
    assert_int_equal(json_array_size(described), SN_COUNT(options));
    assert_true(json_is_true(json_object_get(json_array_get(described, 1), "default")));
    assert_int_equal(json_integer_value(json_object_get(json_array_get(described, 2), "default")), 4);
    assert_near(json_number_value(json_object_get(json_array_get(described, 2), "most")), 9, 0);
    assert_int_equal(json_array_size(json_object_get(json_array_get(described, 3), "choices")), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(what_is_not_given_takes_its_default),
        arena_test(typed_text_and_json_values_mean_the_same),
        arena_test(a_list_is_given_as_a_list_or_as_one_string),
        arena_test(a_bad_value_is_told_what_would_do),
        arena_test(the_description_gives_typed_defaults_ranges_and_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
