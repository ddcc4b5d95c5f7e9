#include "scene/curve.h"

#include "support/check.h"
#include "support/scenes.h"

static double value_at(const sn_curve *curve, double seconds) {
    int cursor = 0;
    return sn_curve_value(curve, sn_seconds_to_ticks(seconds), &cursor);
}

static void each_key_governs_the_segment_after_it(void **state) {
    sn_curve curve = *curve_of_seconds(*state, (double[]){0.1, 10, 20, 0.3}, 4);
    curve.segments = (sn_segment[]){{SN_HOLD}, {SN_HOLD_NEXT}, {SN_LINEAR}, {SN_CUBIC}};
    const double cases[][2] = {{-1, 0.1}, {0, 0.1}, {0.999, 0.1}, {1, 10}, {1.001, 20}, {2, 20}, {3, 0.3}, {9, 0.3}};
    for (int row = 0; row < SN_COUNT(cases); row++)
        assert_near(value_at(&curve, cases[row][0]), cases[row][1], 0);
    assert_near(value_at(&curve, 2.5), 10.15, 1e-12);
}

static void even_weights_give_a_hermite_spline(void **state) {
    /* t^3 from 0 to 2, whose slopes are 0 and 12. */
    sn_curve cube = {2, (sn_ticks[]){0, 2 * SECOND}, (double[]){0, 8},
                     (sn_segment[2]){{SN_CUBIC, 0, 12, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT}}};
    assert_near(value_at(&cube, 0.5), 0.125, 1e-12);
    assert_near(value_at(sn_curve_scaled(*state, &cube, -2), 1.5), -6.75, 1e-12);
}

static void weighted_segments_follow_their_bezier(void **state) {
    sn_curve curve = *curve_of_seconds(*state, (double[]){1, 5}, 2);
    const double weights[][2] = {{0.1, 0.8}, {0.99, 0.99}, {0, 0}, {1, 0}};
    for (int row = 0; row < SN_COUNT(weights); row++) {
        double a = weights[row][0], b = weights[row][1];
        curve.segments = (sn_segment[2]){{SN_CUBIC, 3, -2, a, b}};
        for (int step = 1; step < 10; step++) {
            double u = step / 10.0, v = 1 - u;
            double time = 3 * v * v * u * a + 3 * v * u * u * (1 - b) + u * u * u;
            double value = v * v * v + 3 * v * v * u * (1 + 3 * a) + 3 * v * u * u * (5 + 2 * b) + u * u * u * 5;
            assert_near(value_at(&curve, time), value, 1e-5);
        }
    }
}

static void extrapolates_in_each_mode(void **state) {
    static const struct {
        sn_extrapolation rule;
        double seconds, value;
    } cases[] = {
        {{SN_EXTRAPOLATE_REPEAT, -1}, 4.5, 3},     {{SN_EXTRAPOLATE_REPEAT, -1}, -0.5, 4.5},
        {{SN_EXTRAPOLATE_REPEAT, 1}, 4.5, 4},      {{SN_EXTRAPOLATE_REPEAT, 1}, -2.5, 1},
        {{SN_EXTRAPOLATE_MIRROR, -1}, 2.5, 4.5},   {{SN_EXTRAPOLATE_MIRROR, -1}, 4.5, 3},
        {{SN_EXTRAPOLATE_MIRROR, -1}, -0.5, 3},    {{SN_EXTRAPOLATE_MIRROR, 1}, 4.5, 4},
        {{SN_EXTRAPOLATE_ACCUMULATE, -1}, 4.5, 9}, {{SN_EXTRAPOLATE_ACCUMULATE, -1}, -0.5, 1.5},
        {{SN_EXTRAPOLATE_ACCUMULATE, 2}, 100, 10}, {{SN_EXTRAPOLATE_ACCUMULATE, 2}, -100, -5},
        {{SN_EXTRAPOLATE_SLOPE, -1}, 5, 1},        {{SN_EXTRAPOLATE_SLOPE, -1}, -2, -7},
    };
    sn_curve curve = *curve_of_seconds(*state, (double[]){1, 5, 4}, 3),
             single = *curve_of_seconds(*state, (double[]){7}, 1);
    for (int row = 0; row < SN_COUNT(cases); row++) {
        curve.before = curve.after = single.before = single.after = cases[row].rule;
        assert_near(value_at(&curve, cases[row].seconds), cases[row].value, 1e-12);
        assert_near(value_at(&single, cases[row].seconds), 7, 0);
    }
}

static void the_cursor_never_changes_the_answer(void **state) {
    const sn_ticks times[] = {0, 10, 10, 20, 21, 40};
    const sn_curve *curve = sn_curve_linear(*state, times, (double[]){0, 1, 5, 2, 9, 3}, SN_COUNT(times));
    for (sn_ticks time = -2; time < 44; time++) {
        int expected = 0;
        while (expected + 1 < SN_COUNT(times) && times[expected + 1] <= time)
            expected++;
        for (int start = 0; start < SN_COUNT(times); start++)
            assert_int_equal(sn_curve_key_at(curve, time, &(int){start}), expected);
    }
    assert_near(sn_curve_value(curve, 10, &(int){1}), 5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_key_governs_the_segment_after_it), arena_test(even_weights_give_a_hermite_spline),
        arena_test(weighted_segments_follow_their_bezier), arena_test(extrapolates_in_each_mode),
        arena_test(the_cursor_never_changes_the_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
