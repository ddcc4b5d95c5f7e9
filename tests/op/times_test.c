#include "op/times.h"

#include "op/take_choice.h"
#include "support/check.h"
#include "support/scenes.h"

static const sn_rate NTSC = {30000, 1001}, THIRTY = {30, 1};
static const sn_take take = {.name = "Run", .start = SECOND, .stop = 3 * SECOND};

static double frame_of(const char *text, sn_rate rate) {
    sn_time time;
    sn_ticks ticks;
    sn_error err;
    require(sn_time_parse(text, &time), "%s is refused", text);
    assert_ok(sn_time_resolve(&time, &take, rate, &ticks, &err), err);
    return sn_ticks_to_frames(rate, ticks);
}

static void times_come_in_every_form(void **state) {
    (void)state;
    const struct {
        const char *text;
        double frame;
    } cases[] = {{"12", 12},      {" -2.5f ", -2.5},   {"0.5s", 15}, {"00:00:02:05", 65},    {"Start", 30},
                 {"start+3", 33}, {"end - 0.5 s", 75}, {"+4", 4},    {"end-00:00:01:00", 60}};
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_near(frame_of(cases[i].text, THIRTY), cases[i].frame, 0);
    const char *const wrong[] = {"", "s", "12x", "start5", "--3", "1:2:3", "1:2:3:4:5", "nan", "end+", "1,5", "1fs"};
    sn_time time;
    for (int i = 0; i < SN_COUNT(wrong); i++)
        require(!sn_time_parse(wrong[i], &time), "\"%s\" is taken", wrong[i]);
}

static void both_timecodes_name_one_ntsc_frame(void **state) {
    (void)state;
    assert_near(frame_of("01:00:02;05", NTSC), 107957, 0);
    assert_near(frame_of("00:59:58:17", NTSC), 107957, 0);
    assert_near(frame_of("00:01:00;02", NTSC), 1800, 0);
    assert_near(frame_of("00:10:00;00", (sn_rate){60000, 1001}), 35964, 0);
    int64_t back;
    assert_false(sn_timecode_to_frame((sn_timecode){0, 1, 0, 1, true}, NTSC, &back));
    assert_false(sn_timecode_to_frame((sn_timecode){0, 0, 0, 30}, NTSC, &back));
    assert_false(sn_timecode_to_frame((sn_timecode){0, 0, 1, 0, true}, THIRTY, &back));
    for (int64_t frame = 0; frame < 120000; frame++) {
        for (int drops = 0; drops < 2; drops++) {
            assert_true(sn_timecode_to_frame(sn_timecode_of_frame(frame, NTSC, drops), NTSC, &back));
            assert_int_equal(back, frame);
        }
    }
}

static bool resolve(sn_arena *arena, const char *text, sn_span *span, sn_error *err) {
    sn_range range;
    require(sn_range_parse(arena, text, &range), "%s is refused", text);
    return sn_range_resolve(&range, &take, THIRTY, false, span, err);
}

static void ranges_lie_within_their_take(void **state) {
    sn_span span;
    sn_error err;
    const char *const same[] = {"30..60", "30-60", "..2s", "start .. end-30", "00:00:01:00-00:00:02:00"};
    for (int i = 0; i < SN_COUNT(same); i++) {
        assert_ok(resolve(*state, same[i], &span, &err), err);
        assert_true(span.start == SECOND && span.stop == 2 * SECOND);
    }
    assert_false(resolve(*state, "0..60", &span, &err));
    assert_contains(err.message, "reaches outside take \"Run\", which has frames 30 to 90");
    assert_false(resolve(*state, "100..", &span, &err));
    assert_contains(err.message, "reaches outside");
    assert_false(resolve(*state, "60..40", &span, &err));
    assert_contains(err.message, "backwards");
    sn_range range;
    assert_false(sn_range_parse(*state, "12", &range) || sn_range_parse(*state, "1...5", &range));
}

static void takes_are_chosen_by_name_or_pattern(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    const char *const names[] = {"Run_L", "Idle", "run_é", "Why?", "Whyz"};
    for (int i = 0; i < SN_COUNT(names); i++)
        sn_scene_add_take(scene, names[i], 0, SECOND);
    sn_int_list chosen;
    sn_error err;
    assert_ok(sn_choose_takes(*state, scene, (sn_text_list){0}, &chosen, &err), err);
    assert_int_equal(chosen.count, 5);
    assert_ok(sn_choose_takes(*state, scene, (sn_text_list){(const char *[]){"Why?", "R*_?", "#0"}, 3}, &chosen, &err),
              err);
    assert_int_equal(chosen.count, 3);
    assert_memory_equal(chosen.items, ((int[]){0, 2, 3}), 3 * sizeof(int));
    assert_false(sn_choose_takes(*state, scene, (sn_text_list){(const char *[]){"*walk*"}, 1}, &chosen, &err));
    assert_contains(err.message, "the file has Run_L, Idle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_come_in_every_form),
        cmocka_unit_test(both_timecodes_name_one_ntsc_frame),
        arena_test(ranges_lie_within_their_take),
        arena_test(takes_are_chosen_by_name_or_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
