#include "support/rig_text.h"

static sn_vec3 value_of(sn_arena *arena, const char *definitions, const char *vector) {
    sn_rig_state state = rig_from(arena, sn_text_format(arena, "%s\njoint out = %s", definitions, vector));
    return rig_world(&state, "out").origin;
}

static void numbers_come_out_as_by_hand(void **state) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2 * 3 - 4 / 8", 6.5},
        {"-2 ^ 2", -4},
        {"2 ^ 3 ^ 2", 512},
        {"2 ^ -1", 0.5},
        {"10 - 3 - 2", 5},
        {"-7 % 3", 2},
        {"1 / 0 + sqrt(-1) + log(0) + (-8) ^ 0.5", 0},
        {"1 < 2 and not 3 <= 2 or missing", 1},
        {"if 1 != 1 then missing else 5", 5},
        {"sin(pi / 6) + degrees(atan(1, 1))", 45.5},
        {"sum([i * i for i in 1..4 if i != 2])", 26},
        {"count(3..2) + count([1, 2] + [3])", 3},
        {"max([3, 9, 4]) + min(2, 1) + [5, 6, 7][-1]", 17},
        {"ramp(3, 2, 6) + ease(0.5, 0, 1) + clamp(9, 0, 1)", 1.75},
        {"length((3, 4, 12)) + dot(x_axis, cross(y_axis, z_axis))", 14},
        {"angle(rotate(0, 50, 0), rotate(y_axis, -20))", 70},
        {"twist(rotate(0, 0, 20) * rotate(35, 0, 0), x_axis)", 35},
        {"(rotate(0, 0, 90) * (2, 0, 0)).y", 2},
        {"(translate(1, 2, 3) * scale(2) * (1, 1, 1)).z", 5},
        {"(inverse(matrix((5, 0, 0), rotate(0, 90, 0))) * (5, 0, -1)).x", 1},
        {"keys(60, [0, 40, 80], [0, 1, 5]) + keys(-9, [0, 1], [7, 8])", 10},
        {"blend([0, 10, 40], [2, 1, 1])", 12.5},
        {"\"a\" + 1 == \"a1\"", 1},
        {"flatten([[1], [], [2, 3]])[2] + reverse([4, 5])[0]", 8},
        {".5e1 + 1.", 6},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        double got = value_of(*state, "", sn_text_format(*state, "(%s, 0, 0)", cases[i].text)).x;
        require(fabs(got - cases[i].value) < 1e-9, "%s is %g", cases[i].text, got);
    }
}

static void order_does_not_matter_and_functions_take_functions(void **state) {
    const char *text = "total = twice(half, by: length)\n length = length((0, 3, 4))\n half(x) = x / 2\n"
                       "twice(f, by, times: 2) =\n    f(by) *\n times";
    assert_near(value_of(*state, text, "(total, 0, 0)").x, 5, 0);
}

static void text_is_read_however_it_was_saved(void **state) {
    const char *text = "\xEF\xBB\xBF# Grüße\r\n\r\nControl\xC2\xA0größe(At: (0, 1, 0),\r\n\tshape: \"BOX\",)\rif 1\n{ "
                       "joint 骨(parent: größe) }\nelse { joint b };";
    sn_rig_state rig = rig_from(*state, text);
    assert_near(rig_world(&rig, "骨").origin.y, 1, 0);
    assert_string_equal(rig.rig->nodes.items[0].shape, "box");
}

static const char TAIL[] = "param count(min: 2, max: 64, whole: true) = 4\n"
                           "control root\n"
                           "attribute root.amplitude(min: 0, max: 90) = 0\n"
                           "for i in 1..count {\n"
                           "    joint tail[i](parent: if i == 1 then root else tail[i - 1], offset: (1, 0, 0))\n"
                           "    lift = root.amplitude * sin(time)\n"
                           "    tail[i].offset = rotate(0, 0, lift)\n"
                           "}\n"
                           "set all = [root, tail]\n"
                           "morph curled(name: \"Curl\") = root.amplitude / 90\n"
                           "take wag(seconds: 2) { root.amplitude = 200 * time / duration; root.rotate = (0, 0, 0) }";

static void a_loop_makes_a_chain_that_an_expression_moves(void **state) {
    sn_rig_state rig = rig_from(*state, TAIL);
    assert_v3_near(rig_world(&rig, "tail_4").origin, sn_v3(4, 0, 0), 0);
    rig_set(&rig, "root", "amplitude", 500);
    sn_rig_set_time(&rig, SN_PI / 2, 2);
    rig_channels(&rig, "root")->position = sn_v3(0, 0, 7);
    assert_v3_near(rig_world(&rig, "tail_3").origin, sn_v3(0, 1, 7), 1e-12);
    assert_near(rig.slots[rig.rig->morphs.items[0].slot], 1, 0);
    assert_int_equal(rig.rig->sets.items[0].nodes.count, 5);
    assert_int_equal(rig.rig->nodes.items[rig_node(&rig, "tail_3")].parent, rig_node(&rig, "tail_2"));
    sn_rig_play(&rig, rig.rig->takes.items, 0.5);
    assert_near(sn_rig_attribute_value(&rig, 0), 50, 1e-12);
    sn_rig_play(&rig, rig.rig->takes.items, 2);
    assert_near(sn_rig_attribute_value(&rig, 0), 90, 0);
}

static const sn_rig *built_with(sn_arena *arena, const char *name, const char *value, sn_error *err) {
    sn_rig_source source = {sn_bytes_of_text(TAIL)};
    SN_PUSH(arena, source.settings, (sn_rig_setting){name, value});
    return sn_rig_compile(arena, &source, err);
}

static void parameters_rebuild_it_within_their_range(void **state) {
    sn_error err;
    const sn_rig *rig = built_with(*state, "count", "40", &err);
    assert_ok(rig, err);
    assert_int_equal(rig->nodes.count, 41);
    const char *const wrong[] = {"1", "2.5", "many"};
    for (int i = 0; i < SN_COUNT(wrong); i++) {
        assert_null(built_with(*state, "count", wrong[i], &err));
        assert_contains(err.message, "count must be a whole number from 2 to 64, not");
    }
    assert_null(built_with(*state, "cont", "3", &err));
    assert_contains(err.message, "no parameter \"cont\"; it has count");
}

static void constants_and_unused_values_leave_no_instructions(void **state) {
    sn_rig_state rig =
        rig_from(*state, "unused = sin(time)\njoint a = translate(sum(1..1000), 0, 0) * rotate(1, 2, 3)");
    assert_int_equal(rig.rig->program.count, 1);
    assert_in_range(rig.rig->slots.count, 24, 26);
}

static bool read_parts(void *self, const char *path, sn_bytes *out, sn_error *err) {
    (void)self;
    if (sn_text_equal(path, "parts/all.rig"))
        *out = sn_bytes_of_text("use \"finger.rig\"\nuse \"all.rig\"");
    else if (sn_text_equal(path, "parts/finger.rig"))
        *out = sn_bytes_of_text("part finger(on, length: 2) {\n control grip(parent: on)\n joint tip(parent: grip, "
                                "offset: (length, 0, 0))\n}");
    else
        return sn_fail(err, SN_ERR_FILE, "%s: no such file", path);
    return true;
}

static void parts_come_from_other_files_and_name_their_nodes(void **state) {
    const char *text = "for side in [\"l\", \"r\"] { hand[side] = finger(root) }\nthumb = finger(hand[\"l\"].tip, "
                       "length: 5)\ncontrol root\nuse \"parts/all.rig\"";
    sn_error err;
    const sn_rig *built = sn_rig_compile(*state, &(sn_rig_source){sn_bytes_of_text(text), .read = read_parts}, &err);
    assert_ok(built, err);
    sn_rig_state rig = sn_rig_state_new(*state, built);
    rig_channels(&rig, "hand_l_grip")->rotation = degrees_about(0, 0, 90);
    assert_v3_near(rig_world(&rig, "thumb_tip").origin, sn_v3(0, 7, 0), 1e-12);
    assert_v3_near(rig_world(&rig, "hand_r_tip").origin, sn_v3(2, 0, 0), 0);
    text = "use \"parts/finger.rig\"\nthumb = finger(3)";
    assert_null(sn_rig_compile(*state, &(sn_rig_source){sn_bytes_of_text(text), .read = read_parts}, &err));
    assert_contains(err.message, "parts/finger.rig: line 2, column 23: expected a node, but this is a number");
}

static void each_mistake_has_its_place_and_cause(void **state) {
    static const char *const cases[][2] = {
        {"", "declares no joint or control"},
        {"joint a = (1, 2)", "line 1, column 11: a vector has three numbers"},
        {"x = 1\nü = 2 $", "line 2, column 7: the sign $"},
        {"x = (1 +\n2\njoint a", "line 3, column 1: expected \")\" to close the bracket of line 1"},
        {"x = \"open\njoint a", "line 1, column 5: this text has no closing quote"},
        {"jiont a", "did you mean \"joint\""},
        {"joint a(parnt: b)", "did you mean \"parent\""},
        {"amplitude = 1\njoint a = (amplitde, 0, 0)",
         "line 2, column 12: nothing is named \"amplitde\"; did you mean \"amplitude\""},
        {"joint a\nx = sine(1)", "no function is named \"sine\"; did you mean \"sin\""},
        {"joint a\nx = 1 + (1, 2, 3)",
         "line 2, column 7: + takes (number, number) or (vector, vector), not (number, vector)"},
        {"joint a\nb = c\nc = d + 1\nd = b", "line 2, column 1: a cycle: b -> c -> d -> b"},
        {"joint a(at: x_axis) = b\njoint b(parent: a)", "a cycle: a -> b -> a"},
        {"joint a(parent: b, at: x_axis) = x_axis\njoint b(parent: a, at: x_axis) = y_axis", "a lies under itself"},
        {"joint a = aim_at(a, x_axis)", "place a node with `at`"},
        {"joint a\njoint a", "line 2, column 1: \"a\" is defined already, in line 1"},
        {"for i in 1..2 { joint a }", "give each an index"},
        {"for i in 1..3 { joint a[i](parent: a[i - 1]) }", "a has no [0]; it has 1, 2, 3"},
        {"for i in 0..time { joint a }", "must be known when the rig is built"},
        {"joint a = x_axis\na.world = y_axis", "a is driven already, in line 1"},
        {"control a\nattribute a.wind\nx = a.wnd", "did you mean \"wind\""},
        {"control a\nattribute a.wind(max: 1) = 2", "outside its range"},
        {"control a(order: \"xy\")", "\"xy\" is not one of xyz, xzy"},
        {"joint a\n\nx = blend([1, \"two\"])", "line 3, column 5: in standard, line"},
        {"joint a\nx = keys(1)", "keys needs its at"},
        {"joint a\nx = bezier([x_axis])", "4, 7, 10"},
        {"joint a\ncheck wide(message: \"too narrow\") = 1 > 2", "line 2, column 1: too narrow"},
        {"control a\ntake t { a.translate = a.position }", "only their .rest"},
        {"joint a = (1e300 * 1e300, 0, 0)", "too large"},
        {"f(x) = f(x)\njoint a = f(1)", "a call without end"},
        {"part p() { q = p() }\nr = p()", "a call without end"},
        {"joint a\nx = sum([sum(1..9999) for i in 1..9999])", "too many steps"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_error err = {0};
        require(!sn_rig_compile(*state, &(sn_rig_source){sn_bytes_of_text(cases[i][0])}, &err), "built %s",
                cases[i][0]);
        assert_contains(err.message, cases[i][1]);
    }
}

static void deep_nesting_and_every_cut_of_a_file_are_harmless(void **state) {
    sn_error err;
    const char *const openers[] = {"(", "[", "-", "if "};
    for (int i = 0; i < SN_COUNT(openers); i++) {
        sn_buffer text = {.arena = *state};
        sn_buffer_add_text(&text, "x = ");
        for (int depth = 0; depth < 100000; depth++)
            sn_buffer_add_text(&text, openers[i]);
        assert_null(sn_rig_compile(*state, &(sn_rig_source){sn_bytes_of_text(sn_buffer_text(&text))}, &err));
        assert_int_equal(err.status, SN_ERR_LIMIT);
    }
    for (size_t length = 0; length < strlen(TAIL); length++)
        if (!sn_rig_compile(*state, &(sn_rig_source){sn_bytes_of_text(sn_text_copy(*state, TAIL, length))}, &err))
            assert_int_equal(err.status, SN_ERR_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(numbers_come_out_as_by_hand),
        arena_test(order_does_not_matter_and_functions_take_functions),
        arena_test(text_is_read_however_it_was_saved),
        arena_test(a_loop_makes_a_chain_that_an_expression_moves),
        arena_test(parameters_rebuild_it_within_their_range),
        arena_test(constants_and_unused_values_leave_no_instructions),
        arena_test(parts_come_from_other_files_and_name_their_nodes),
        arena_test(each_mistake_has_its_place_and_cause),
        arena_test(deep_nesting_and_every_cut_of_a_file_are_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
