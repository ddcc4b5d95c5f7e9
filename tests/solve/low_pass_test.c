#include "solve/low_pass.h"
#include "support/check.h"

/* The size of a wave after filtering, which must still be in phase. */
static double gain(sn_arena *arena, double hertz, double cutoff, int fps) {
    int count = 10 * fps + 1;
    double *values = SN_ARRAY(arena, double, count), in_phase = 0, out_of_phase = 0;
    for (int i = 0; i < count; i++)
        values[i] = sin(2 * SN_PI * hertz * i / fps);
    sn_low_pass(arena, values, count, cutoff / fps);
    for (int i = 0; i < count; i++) {
        in_phase += values[i] * sin(2 * SN_PI * hertz * i / fps) * 2 / (count - 1);
        out_of_phase += values[i] * cos(2 * SN_PI * hertz * i / fps) * 2 / (count - 1);
    }
    assert_near(out_of_phase, 0, 1e-4);
    return in_phase;
}

static void the_cutoff_means_the_same_at_any_rate(void **state) {
    for (int fps = 30; fps <= 240; fps *= 2) {
        assert_near(gain(*state, 4, 4, fps), sqrt(0.5), 1e-3);
        assert_near(gain(*state, 1, 4, fps), 1, 0.002);
        assert_near(gain(*state, 12, 4, fps), 0, 0.03);
    }
}

static void a_line_stays_however_short(void **state) {
    for (int count = 1; count < 6; count++) {
        double values[] = {3, 5, 7, 9, 11};
        sn_low_pass(*state, values, count, 1e-5);
        for (int i = 0; i < count; i++)
            assert_near(values[i], 3 + 2 * i, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(the_cutoff_means_the_same_at_any_rate),
                                       arena_test(a_line_stays_however_short)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
