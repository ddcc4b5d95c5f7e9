#include "math/time.h"

#include "base/list.h"
#include "support/check.h"

static void rounded_figures_give_their_rate(void **state) {
    (void)state;
    static const struct {
        double fps;
        sn_rate rate;
    } cases[] = {
        {1 / 0.0083333, {120, 1}}, {1 / 0.0333667, {30000, 1001}},
        {1 / 0.016667, {60, 1}},   {1 / 0.033333, {30, 1}},
        {1 / 0.008, {125, 1}},     {23.976, {24000, 1001}},
        {59.94, {60000, 1001}},    {1 / 0.08, {25, 2}},
        {1 / 0.03, {100, 3}},      {0.25, {1, 4}},
        {-5, {1, 1000}},           {INFINITY, {100000, 1}},
        {NAN, {1, 1000}},
    };
    for (int row = 0; row < SN_COUNT(cases); row++) {
        sn_rate rate = sn_rate_from_fps(cases[row].fps, 2e-3);
        require(sn_rate_equal(rate, cases[row].rate), "%g gives %d/%d", cases[row].fps, rate.frames, rate.seconds);
    }
    assert_true(sn_rate_equal(sn_rate_from_fps(29.97, 0), (sn_rate){2997, 100}));
    assert_near(sn_rate_fps(sn_rate_from_fps(SN_PI, 1e-3)), SN_PI, 1e-9);
}

static void frames_do_not_drift(void **state) {
    (void)state;
    sn_rate ntsc = {30000, 1001}, odd = {11, 1};
    assert_true(sn_frame_to_ticks(ntsc, 30000000) == (sn_ticks)1001000 * SN_TICKS_PER_SECOND);
    assert_true(sn_frame_to_ticks(odd, -11000000) == (sn_ticks)-1000000 * SN_TICKS_PER_SECOND);
    assert_int_equal(sn_frame_to_ticks(odd, 1), 64145455);
    assert_near(sn_ticks_to_frames(ntsc, sn_frame_to_ticks(ntsc, 107957)), 107957, 1e-9);
}

static void wild_times_are_held(void **state) {
    (void)state;
    assert_int_equal(sn_seconds_to_ticks(0.5), SN_TICKS_PER_SECOND / 2);
    assert_int_equal(sn_seconds_to_ticks(NAN), 0);
    assert_true(sn_seconds_to_ticks(INFINITY) - sn_seconds_to_ticks(-1e300) > 0);
    assert_true(sn_frame_to_ticks((sn_rate){1, 1000}, INT64_MAX) == sn_seconds_to_ticks(INFINITY));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounded_figures_give_their_rate),
        cmocka_unit_test(frames_do_not_drift),
        cmocka_unit_test(wild_times_are_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
