#include "support/bvh_text.h"

static const char *const arm = "HIERARCHY\n"
                               "ROOT Upper\n"
                               "{\n"
                               " OFFSET 7 7 7\n"
                               " CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n"
                               " JOINT Lower\n"
                               " {\n"
                               "  OFFSET 0 10 0\n"
                               "  CHANNELS 3 Zrotation Xrotation Yrotation\n"
                               "  End Site\n"
                               "  {\n"
                               "   OFFSET 0 0 5\n"
                               "  }\n"
                               " }\n"
                               "}\n"
                               "MOTION\n"
                               "Frames: 2\n"
                               "Frame Time: 0.04\n"
                               "0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00\n"
                               "1.00 2.00 3.00 30.00 40.00 50.00 30.00 40.00 50.00\n";

static sn_vec3 turned(sn_vec3 v, int axis, double degrees) {
    int a = (axis + 1) % 3, b = (axis + 2) % 3;
    double c = cos(degrees * SN_RADIANS), s = sin(degrees * SN_RADIANS), first = v.at[a];
    v.at[a] = c * first - s * v.at[b];
    v.at[b] = s * first + c * v.at[b];
    return v;
}

/* The end of `arm` in its second frame. The last channel listed turns first. */
static sn_vec3 end_of_arm(void) {
    sn_vec3 lower = turned(turned(turned(sn_v3(0, 0, 5), 1, 50), 0, 40), 2, 30);
    sn_vec3 upper = turned(turned(turned(sn_v3_add(lower, sn_v3(0, 10, 0)), 0, 50), 1, 40), 2, 30);
    return sn_v3_add(upper, sn_v3(1, 2, 3));
}

static void assert_reads_as_arm(sn_arena *arena, sn_bytes bytes) {
    sn_notes notes = {.arena = arena};
    sn_error err = {0};
    const sn_scene *scene = try_bvh(arena, bytes, &notes, &err).scene;
    assert_ok(scene, err);
    assert_true(sn_bvh_format.recognizes(bytes));
    assert_int_equal(notes.list.count, 0);
    assert_int_equal(scene->nodes.count, 3);
    assert_int_equal(scene->rate.frames, 25);
    assert_v3_near(position_in_frame(arena, scene, "#2", 1), end_of_arm(), 1e-9);
}

static void assert_refused(sn_arena *arena, const char *text, const char *message) {
    sn_error err = {0};
    require(!try_bvh(arena, sn_bytes_of_text(text), NULL, &err).scene, "read, though: %s", message);
    assert_contains(err.message, message);
}

static void gives_nodes_and_one_take(void **state) {
    const sn_scene *scene = read_bvh(*state, arm).scene;
    assert_string_equal(scene->nodes.items[2].name, "Lower_End");
    assert_int_equal(scene->nodes.items[2].kind, SN_NODE_TIP);
    assert_int_equal(scene->nodes.items[2].parent, 1);
    assert_v3_near(scene->nodes.items[0].transform.translation, sn_v3(7, 7, 7), 0);
    const sn_take *take = &scene->takes.items[0];
    assert_string_equal(take->name, "clip");
    assert_int_equal(take->start, 0);
    assert_int_equal(take->stop, SN_TICKS_PER_SECOND / 25);
    const sn_layer *layer = &take->layers.items[0];
    assert_int_equal(layer->tracks.count, 3);
    assert_ptr_equal(layer->tracks.items[0].curves[0]->times, layer->tracks.items[2].curves[2]->times);
}

static void takes_what_exporters_write(void **state) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " \n\n"},
        {"{\n", "{\r\n"},
        {" ", "\t"},
        {"HIERARCHY", "\xEF\xBB\xBF\nhierarchy"},
        {"HIERARCHY\n", ""},
        {"Lower\n {\n  OFFSET", "Lower{OFFSET"},
        {"End Site", "end site"},
        {"End Site", "EndSite"},
        {"OFFSET 0 0 5", "offset 0 0 5 CHANNELS 0"},
        {"rotation", "ROTATION"},
        {"Frames: 2\nFrame Time: ", "frames : 2\nFrameTime:"},
        {"40.00", "+4.0E+01"},
        {"0.04", ".4e-1"},
        {".", ","},
        {"3.00 ", "3.00\n"},
        {"40.00 50.00\n", "40.00 50.00"},
        {"50.00 30.00 40.00 50.00\n", "50 30 40 50"},
    };
    assert_reads_as_arm(*state, sn_bytes_of_text(arm));
    for (int i = 0; i < SN_COUNT(changes); i++)
        assert_reads_as_arm(*state, sn_bytes_of_text(replaced(*state, arm, changes[i][0], changes[i][1])));
}

/* Some exporters give a bone's length in its position channels alone. */
static void takes_a_length_from_position_channels(void **state) {
    const char *text = replaced(*state, arm, "OFFSET 0 10 0\n  CHANNELS 3",
                                "OFFSET 0 0 0\n  CHANNELS 6 Xposition Yposition Zposition");
    text = replaced(*state, text, "0.00 0.00 0.00\n", "0 10 0 0.00 0.00 0.00\n");
    text = replaced(*state, text, "30.00 40.00 50.00\n", "0 10 0 30.00 40.00 50.00\n");
    assert_reads_as_arm(*state, sn_bytes_of_text(text));
}

static void takes_utf16(void **state) {
    sn_buffer wide = {.arena = *state};
    sn_buffer_add_text(&wide, "\xFF\xFE");
    for (const char *at = arm; *at; at++)
        sn_buffer_add(&wide, (char[]){*at, 0}, 2);
    assert_reads_as_arm(*state, sn_buffer_bytes(&wide));
}

static void keeps_whole_names(void **state) {
    const char *text = replaced(*state, replaced(*state, arm, "Lower", "rig:Bip01 L Joint \t"), "Upper", "\xC9paule");
    const sn_scene *scene = read_bvh(*state, text).scene;
    assert_string_equal(scene->nodes.items[0].name, "\xC3\x89paule");
    assert_string_equal(scene->nodes.items[1].name, "rig:Bip01 L Joint");
}

static void takes_any_channels_and_several_roots(void **state) {
    const char *text = "HIERARCHY ROOT a { OFFSET 1 2 3 CHANNELS 3 Zrotation Yposition Xscale\n"
                       "JOINT b { OFFSET 0 0 0 CHANNELS 1 Xposition } }\n"
                       "ROOT c { OFFSET 4 5 6 }\n"
                       "MOTION Frames: 1 Frame Time: 0\n90 20 2 10\n";
    const sn_scene *scene = read_bvh(*state, text).scene;
    assert_v3_near(position_in_frame(*state, scene, "b", 0), sn_v3(1, 40, 3), 1e-9);
    assert_v3_near(position_in_frame(*state, scene, "c", 0), sn_v3(4, 5, 6), 0);
    assert_v3_near(scene->nodes.items[1].transform.translation, sn_v3(10, 0, 0), 0);
}

static void finds_the_exact_rate(void **state) {
    static const struct {
        const char *text;
        sn_rate rate;
    } cases[] = {
        {"0.0333667", {30000, 1001}},
        {"0.0334", {30000, 1001}},
        {"0.041708", {24000, 1001}},
        {".0083333", {120, 1}},
        {"8.3e-3", {120, 1}},
        {"0.008", {125, 1}},
        {"0.033", {30, 1}},
        {"0.033332", {30, 1}},
        {"0.033333335", {30, 1}},
        {"0.016666", {60, 1}},
        {"0.017", {60, 1}},
        {"0.0417", {24, 1}},
        {"0.01", {100, 1}},
        {"0.0138889", {72, 1}},
        {"0.4", {5, 2}},
        {"0.08", {25, 2}},
        {"0.032", {125, 4}},
        {"1", {1, 1}},
        {"2", {1, 2}},
        {"0.2", {5, 1}},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_rate rate = read_bvh(*state, replaced(*state, arm, "0.04", cases[i].text)).scene->rate;
        require(sn_rate_equal(rate, cases[i].rate), "%s gives %d/%d", cases[i].text, rate.frames, rate.seconds);
    }
}

static void warns_of_a_wrong_frame_count(void **state) {
    static const char *const cases[][2] = {
        {"Frames: 1", "the header says 1 frames, but the file holds 2"},
        {"Frames: 4000000000", "the header says 4000000000 frames, but the file holds 2; it may have been cut short"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_notes notes = {.arena = *state};
        sn_error err = {0};
        sn_bytes bytes = sn_bytes_of_text(replaced(*state, arm, "Frames: 2", cases[i][0]));
        assert_ok(try_bvh(*state, bytes, &notes, &err).scene, err);
        require(notes.list.count == 1, "%d notes", notes.list.count);
        assert_int_equal(notes.list.items[0].kind, SN_NOTE_WARNING);
        assert_string_equal(notes.list.items[0].text, cases[i][1]);
    }
}

static void says_what_is_wrong_and_where(void **state) {
    static const char *const cases[][3] = {
        {"OFFSET 0 10 0", "OFFSET 0 10", "line 9: expected a number, not \"CHANNELS\""},
        {"CHANNELS 3 Zrotation", "CHANNELS 3 Wrotation", "line 9: expected a channel"},
        {"CHANNELS 3 Zrotation", "CHANNELS 3 Xrotation", "line 9: Lower lists Xrotation twice"},
        {"CHANNELS 3", "CHANNELS 1e9", "line 9: Lower must have from 0 to 9 CHANNELS"},
        {"}\nMOTION", "MOTION", "line 15: expected OFFSET, CHANNELS, JOINT, End Site or \"}\", not \"MOTION\""},
        {"Frames: 2", "Frames: -2", "line 17: Frames must be"},
        {"0.04", "0", "line 18: Frame Time must be"},
        {"2.00", "-1.#IND", "line 20: expected a number, not \"-1.#IND\""},
        {"2.00", "1e999", "line 20: expected a number"},
        {"0.04\n0.00", "0.04\n", "line 19: the row has 8 numbers, but the joints have 9 channels"},
        {"1.00", "1.00 1.00", "line 20: the row has 10 numbers"},
        {"40.00 50.00\n", "\n", "line 20: the file is cut short: its last row has 7 of 9 numbers"},
        {"40.00 50.00\n", "40.00 5", "line 20: the file is cut short inside its last number"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        const char *text = replaced(*state, arm, cases[i][0], cases[i][1]);
        assert_refused(*state, text, cases[i][2]);
        assert_refused(*state, replaced(*state, text, "\n", "\r\n"), cases[i][2]);
    }
    assert_refused(*state, sn_text_copy(*state, arm, (size_t)(strstr(arm, "0.00") - arm)), "no frames follow");
    assert_false(sn_bvh_format.recognizes(sn_bytes_of_text("; FBX 7.4.0 project file")));
    assert_false(sn_bvh_format.recognizes(sn_bytes_of_text("")));
}

static void never_takes_a_cut_file_for_whole(void **state) {
    for (size_t size = 1; size < strlen(arm) - 1; size++) {
        sn_notes notes = {.arena = *state};
        sn_error err = {0};
        if (try_bvh(*state, (sn_bytes){(const uint8_t *)arm, size}, &notes, &err).scene)
            require(notes.list.count == 1 && (arm[size - 1] == '\n' || arm[size] == '\n'), "read at %zu bytes", size);
        else
            assert_contains(err.message, "line ");
    }
}

static void refuses_endless_nesting(void **state) {
    sn_buffer text = {.arena = *state};
    sn_buffer_add_text(&text, "ROOT a {\n");
    for (int i = 0; i <= SN_MAX_NODE_DEPTH; i++)
        sn_buffer_add_text(&text, "JOINT a {\n");
    assert_refused(*state, sn_buffer_text(&text), "nested more than 1000 deep");
}

/* What is read must also survive an edit and come back. */
static void survives_damage(void **state) {
    static const char letters[] = "0123456789e-.,{}: \r\n\t\0X\xFF";
    uint64_t seed = 1;
    int read_count = 0;
    for (int round = 0; round < 3000; round++) {
        sn_arena *arena = sn_arena_child(*state);
        size_t size = strlen(arm);
        char *text = sn_text_copy(arena, arm, size);
        for (int i = 0; i <= round % 3; i++) {
            size_t place = random_bits(&seed) % size;
            text[place] = letters[random_bits(&seed) % (sizeof letters - 1)];
        }
        sn_error err = {0};
        sn_source source = try_bvh(arena, (sn_bytes){(const uint8_t *)text, size}, NULL, &err);
        if (source.scene) {
            sn_scene *edited = sn_scene_clone(arena, source.scene);
            edited->nodes.items[0].name = "Renamed";
            assert_int_equal(read_bvh(arena, write_bvh(arena, edited, &source, NULL)).scene->nodes.count, 3);
            read_count++;
        }
        assert_true(source.scene || err.status == SN_ERR_INPUT);
        sn_arena_free(arena);
    }
    assert_true(read_count > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(gives_nodes_and_one_take),
        arena_test(takes_what_exporters_write),
        arena_test(takes_a_length_from_position_channels),
        arena_test(takes_utf16),
        arena_test(keeps_whole_names),
        arena_test(takes_any_channels_and_several_roots),
        arena_test(finds_the_exact_rate),
        arena_test(warns_of_a_wrong_frame_count),
        arena_test(says_what_is_wrong_and_where),
        arena_test(never_takes_a_cut_file_for_whole),
        arena_test(refuses_endless_nesting),
        arena_test(survives_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
