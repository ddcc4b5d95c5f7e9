#include "formats/fbx/ktime.h"
#include "formats/fbx/tangents.h"
#include "support/check.h"

enum { AUTOMATIC = SN_FBX_KEY_CUBIC | SN_FBX_KEY_AUTOMATIC, SMOOTH = AUTOMATIC | SN_FBX_KEY_TIME_INDEPENDENT };

/* Keys at 0, 1 and 4 seconds, with the values 0, `middle` and 9. */
static const sn_segment *segments_of(sn_arena *arena, double middle, int flags, sn_fbx_key_data data) {
    const sn_ticks times[] = {0, SN_TICKS_PER_SECOND, 4 * (sn_ticks)SN_TICKS_PER_SECOND};
    const double values[] = {0, middle, 9};
    return sn_fbx_segments(arena, &(sn_curve){3, times, values}, (sn_fbx_key_runs){1, (int[]){3}, &flags, &data});
}

static void each_mode_gives_the_slopes_worked_out_by_hand(void **state) {
    /* With a middle value of 6 the chords rise by 6 and by 1 a second, and the two together by 2.25. */
    static const struct {
        int flags;
        double middle;
        sn_fbx_key_data data;
        double first, into, out_of;
    } cases[] = {
        {SMOOTH, 6, {{0}}, 6, 2.25, 2.25},
        {AUTOMATIC, 6, {{0}}, 6, 3.5, 3.5},
        {AUTOMATIC, 6, {.start_slope = 50, .end_slope = 100}, 6, 6, 2.25},
        {AUTOMATIC, 6, {.start_slope = 600}, 46, 3.5, -51.5},
        {SMOOTH | SN_FBX_KEY_CLAMP, 9, {{0}}, 9, 0, 0},
        {SMOOTH | SN_FBX_KEY_PROGRESSIVE_CLAMP, 0.5, {{0}}, 0, 1.5, 1.5},
        {SMOOTH | SN_FBX_KEY_PROGRESSIVE_CLAMP, 12, {{0}}, 0, 0, 0},
        {SN_FBX_KEY_CUBIC | SN_FBX_KEY_USER, 6, {.start_slope = 2, .end_slope = -3}, 2, -3, 2},
        {SN_FBX_KEY_CUBIC | SN_FBX_KEY_TCB, 6, {.tension = 0.5F}, 3, 1.75, 1.75},
        {SN_FBX_KEY_CUBIC | SN_FBX_KEY_TCB, 6, {.continuity = 1}, 0, 1, 6},
        {SN_FBX_KEY_CUBIC | SN_FBX_KEY_TCB, 6, {.bias = -1}, 12, 1, 1},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        const sn_segment *segments = segments_of(*state, cases[i].middle, cases[i].flags, cases[i].data);
        assert_v3_near(sn_v3(segments[0].start_slope, segments[0].end_slope, segments[1].start_slope),
                       sn_v3(cases[i].first, cases[i].into, cases[i].out_of), 1e-9);
    }
}

static void steps_and_weights_follow_their_flags(void **state) {
    sn_fbx_key_data data = {.start_weight = SN_FBX_FULL_WEIGHT, .end_weight = 1};
    assert_null(segments_of(*state, 6, SN_FBX_KEY_LINEAR, data));
    assert_int_equal(segments_of(*state, 6, SN_FBX_KEY_CONSTANT, data)->interpolation, SN_HOLD);
    assert_int_equal(segments_of(*state, 6, SN_FBX_KEY_CONSTANT | SN_FBX_KEY_HOLD_NEXT, data)->interpolation,
                     SN_HOLD_NEXT);
    const sn_segment *weighted = segments_of(*state, 6, SMOOTH | SN_FBX_KEY_START_WEIGHT, data);
    assert_near(weighted->start_weight, 1, 0);
    assert_near(weighted->end_weight, SN_EVEN_WEIGHT, 0);
}

static void ticks_survive_the_finer_clock(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        sn_ticks ticks = (sn_ticks)(random_bits(&seed) % (2 * SN_FBX_LONGEST_TIME)) - SN_FBX_LONGEST_TIME;
        assert_int_equal(sn_fbx_time_to_ticks(SN_FBX_CLOCK_USUAL, sn_fbx_time_from_ticks(SN_FBX_CLOCK_USUAL, ticks)),
                         ticks);
    }
    assert_int_equal(sn_fbx_time_from_ticks(SN_FBX_CLOCK_USUAL, sn_frame_to_ticks((sn_rate){30, 1}, 149)),
                     149 * (int64_t)1539538600);
    assert_int_equal(sn_fbx_time_to_ticks(SN_FBX_CLOCK_COARSE, INT64_MIN), -SN_FBX_LONGEST_TIME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_mode_gives_the_slopes_worked_out_by_hand),
        arena_test(steps_and_weights_follow_their_flags),
        cmocka_unit_test(ticks_survive_the_finer_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
