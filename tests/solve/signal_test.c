#include "solve/signal.h"

#include "support/check.h"

enum { COUNT = 60 };

static double *random_values(sn_arena *arena, uint64_t *seed, double low, double high) {
    double *values = SN_ARRAY(arena, double, COUNT);
    for (int i = 0; i < COUNT; i++)
        values[i] = random_between(seed, low, high);
    return values;
}

static void the_fit_is_where_the_gradient_vanishes(void **state) {
    uint64_t seed = 3;
    sn_signal_wishes wishes = {.count = COUNT};
    wishes.values = random_values(*state, &seed, -1, 1);
    wishes.weights = random_values(*state, &seed, 0.01, 2);
    wishes.steps = random_values(*state, &seed, -1, 1);
    wishes.stiffness = random_values(*state, &seed, 0, 50);
    const double *x = sn_signal_fit(*state, &wishes);
    for (int i = 0; i < COUNT; i++) {
        double gradient = wishes.weights[i] * (x[i] - wishes.values[i]);
        if (i > 0) gradient += wishes.stiffness[i] * (x[i] - x[i - 1] - wishes.steps[i]);
        if (i + 1 < COUNT) gradient -= wishes.stiffness[i + 1] * (x[i + 1] - x[i] - wishes.steps[i + 1]);
        assert_near(gradient, 0, 1e-11);
    }
}

static void a_rigid_signal_is_the_mean(void **state) {
    const double values[] = {1, 2, 6}, stiffness[] = {0, 1e18, 1e18};
    const double *x = sn_signal_fit(*state, &(sn_signal_wishes){.count = 3, .values = values, .stiffness = stiffness});
    for (int i = 0; i < 3; i++)
        assert_near(x[i], 3, 1e-12);
}

static void the_envelope_ramps_to_a_peak(void **state) {
    const double values[] = {0, 0, 0, 3, 0, 0, 0}, want[] = {0, 1, 2, 3, 2, 1, 0};
    const double *envelope = sn_signal_envelope(*state, values, 7, 1);
    for (int i = 0; i < 7; i++)
        assert_near(envelope[i], want[i], 1e-12);
}

static void the_envelope_is_never_below_the_values(void **state) {
    uint64_t seed = 5;
    for (int radius = 0; radius < 2 * COUNT; radius += 7) {
        const double *values = random_values(*state, &seed, -1, 1),
                     *envelope = sn_signal_envelope(*state, values, COUNT, radius);
        for (int i = 0; i < COUNT; i++)
            assert_true(envelope[i] >= values[i] - 1e-12 && envelope[i] <= 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(the_fit_is_where_the_gradient_vanishes),
                                       arena_test(a_rigid_signal_is_the_mean), arena_test(the_envelope_ramps_to_a_peak),
                                       arena_test(the_envelope_is_never_below_the_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
