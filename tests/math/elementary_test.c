#include "math/elementary.h"

#include "base/list.h"
#include "support/check.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *name;
    double (*ours)(double);
    long double (*finer)(long double);
    double least, most;
} FUNCTIONS[] = {
    {"sin", sn_sin, sinl, -1000, 1000},   {"cos", sn_cos, cosl, -1000, 1000},    {"tan", sn_tan, tanl, -10, 10},
    {"asin", sn_asin, asinl, -1, 1},      {"acos", sn_acos, acosl, -1, 1},       {"atan", sn_atan, atanl, -20, 20},
    {"exp", sn_exp, expl, -700, 700},     {"log", sn_log, logl, 0, 1000},        {"log2", sn_log2, log2l, 0, 1000},
    {"log10", sn_log10, log10l, 0, 1000}, {"cbrt", sn_cbrt, cbrtl, -1000, 1000},
};

static double places_off(double ours, long double finer) {
    double size = fabs((double)finer);
    return (double)(fabsl(ours - finer) / (nextafter(size, INFINITY) - size));
}

/* Every third is made far smaller. */
static double draw(uint64_t *seed, double least, double most, int turn) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ldexp(least + (most - least) * ((double)(*seed >> 11) * 0x1p-53), turn % 3 ? 0 : -(turn % 40));
}

static void each_is_within_three_places_of_the_c_librarys_long_double(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int turn = 0; turn < 20000; turn++) {
        for (int row = 0; row < SN_COUNT(FUNCTIONS); row++) {
            double x = draw(&seed, FUNCTIONS[row].least, FUNCTIONS[row].most, turn);
            require(places_off(FUNCTIONS[row].ours(x), FUNCTIONS[row].finer(x)) <= 3, "%s(%a)", FUNCTIONS[row].name, x);
        }
        double x = draw(&seed, -2, 2, turn), y = draw(&seed, -2, 2, turn + 1);
        require(places_off(sn_atan2(y, x), atan2l(y, x)) <= 3, "atan2(%a, %a)", y, x);
        require(places_off(sn_hypot(x, y), hypotl(x, y)) <= 3, "hypot(%a, %a)", x, y);
        require(fabsl(sn_pow(fabs(x), y) / powl(fabs(x), y) - 1) < 1e-13, "pow(%a, %a)", x, y);
    }
}

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void zeros_ones_and_infinities_are_as_in_the_c_library(void **state) {
    (void)state;
    const double edges[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1, -1};
    for (int i = 0; i < SN_COUNT(edges); i++) {
        for (int row = 0; row < SN_COUNT(FUNCTIONS) && fabs(edges[i]) != 1; row++)
            require(is_same(FUNCTIONS[row].ours(edges[i]), (double)FUNCTIONS[row].finer(edges[i])), "%s(%g)",
                    FUNCTIONS[row].name, edges[i]);
        for (int k = 0; k < SN_COUNT(edges); k++)
            require(is_same(sn_atan2(edges[i], edges[k]), atan2(edges[i], edges[k])), "%g, %g", edges[i], edges[k]);
    }
    assert_true(sn_acos(1) == 0 && sn_acos(-1) == acos(-1) && sn_asin(1) == asin(1) && isnan(sn_acos(1.5)));
    assert_true(sn_log(1) == 0 && sn_log2(0.125) == -3 && sn_log10(1000) == 3 && sn_log10(0.01) == -2);
    assert_true(sn_pow(-2, 3) == -8 && sn_pow(10, -3) == 0.001 && sn_pow(0, 0.5) == 0 && isnan(sn_pow(-2, 0.5)));
    assert_true(sn_cbrt(-27) == -3 && sn_hypot(0x3p900, 0x4p900) == 0x5p900 && fabs(sn_sin(DBL_MAX)) <= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_within_three_places_of_the_c_librarys_long_double),
        cmocka_unit_test(zeros_ones_and_infinities_are_as_in_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
