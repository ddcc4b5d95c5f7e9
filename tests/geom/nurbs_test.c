#include "geom/nurbs.h"

#include "base/list.h"
#include "geom/noise.h"
#include "support/check.h"

static void a_weighted_parabola_is_a_quarter_circle(void **state) {
    (void)state;
    const double w = sqrt(0.5), points[] = {1, 0, 0, 1, w, w, 0, w, 0, 1, 0, 1};
    double knots[6], lengths[13];
    sn_nurbs_even_knots(3, 2, knots);
    sn_nurbs arc = {{3, 2, knots}, {1, 0, (const double[]){0, 1}}, points};
    sn_nurbs_lengths(&arc, 12, lengths);
    assert_near(lengths[12], SN_PI / 2, 1e-5);
    for (int step = -1; step <= 11; step++) {
        sn_nurbs_sample at = sn_nurbs_at(&arc, sn_nurbs_parameter_at(lengths, 12, step / 10.0), 0);
        double angle = sn_clamp(step / 10.0, 0, 1) * SN_PI / 2;
        assert_near(sn_v3_length(at.position), 1, 1e-12);
        assert_v3_near(at.position, sn_v3(cos(angle), sin(angle), 0), 1e-3);
        assert_near(sn_v3_dot(at.position, at.along_u), 0, 1e-12);
    }
}

static void derivatives_agree_with_differences_and_corners_are_met(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        double points[9 * 5 * SN_NURBS_POINT_SIZE], u_knots[20], v_knots[20], step = 1e-6;
        for (int i = 0; i < SN_COUNT(points); i++)
            points[i] = random_between(&seed, 0.5, 2);
        sn_nurbs surface = {{9, 2 + round % 6, u_knots}, {5, 2 + round % 3, v_knots}, points};
        sn_nurbs_even_knots(9, surface.u.degree, u_knots);
        sn_nurbs_even_knots(5, surface.v.degree, v_knots);
        double u = random_between(&seed, 0, 0.99), v = random_between(&seed, 0, 0.99);
        sn_nurbs_sample at = sn_nurbs_at(&surface, u, v);
        assert_v3_near(sn_nurbs_at(&surface, u + step, v).position, sn_v3_add_scaled(at.position, at.along_u, step),
                       1e-8);
        assert_v3_near(sn_nurbs_at(&surface, u, v + step).position, sn_v3_add_scaled(at.position, at.along_v, step),
                       1e-8);
        const double *last = points + SN_COUNT(points) - SN_NURBS_POINT_SIZE;
        assert_v3_near(sn_nurbs_at(&surface, 1, 1).position, sn_v3_scale(sn_v3(last[0], last[1], last[2]), 1 / last[3]),
                       1e-12);
    }
}

static void noise_is_bounded_smooth_and_lively(void **state) {
    (void)state;
    uint64_t seed = 2;
    double sum = 0, squares = 0;
    for (int round = 0; round < 4000; round++) {
        sn_vec3 place = random_vector(&seed, 50);
        if (round % 2) place = sn_v3(floor(place.x), floor(place.y), floor(place.z));
        double value = sn_noise(place);
        assert_near(value, 0, 1);
        assert_near(sn_noise(sn_v3_add(place, random_vector(&seed, 1e-4))), value, 1e-3);
        sum += value;
        squares += value * value;
    }
    assert_near(sum / 4000, 0, 0.03);
    assert_near(sqrt(squares / 4000), 0.33, 0.1);
    assert_near(sn_noise(sn_v3(NAN, 1e300, -INFINITY)), 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weighted_parabola_is_a_quarter_circle),
        cmocka_unit_test(derivatives_agree_with_differences_and_corners_are_met),
        cmocka_unit_test(noise_is_bounded_smooth_and_lively),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
