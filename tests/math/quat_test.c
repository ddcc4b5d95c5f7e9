#include "math/quat.h"

#include "support/check.h"

static const sn_vec3 x_axis = {.x = 1}, y_axis = {.y = 1}, z_axis = {.z = 1};

static void the_right_factor_turns_first(void **state) {
    (void)state;
    sn_quat about_z = sn_q_axis_angle(z_axis, SN_PI / 2), about_x = sn_q_axis_angle(x_axis, SN_PI / 2);
    assert_v3_near(sn_q_rotate(about_z, x_axis), y_axis, 1e-15);
    assert_v3_near(sn_q_rotate(sn_q_mul(about_x, about_z), x_axis), z_axis, 1e-15);
    assert_near(sn_q_angle(about_x, about_z), 120 * SN_RADIANS, 1e-15);
    assert_near(sn_q_unit(sn_q(0, 0, 0, 0)).w, 1, 0);
}

static void slerp_is_even_and_takes_the_short_way(void **state) {
    (void)state;
    sn_quat far = sn_q_axis_angle(y_axis, 270 * SN_RADIANS);
    assert_q_near(sn_q_slerp(sn_q_identity(), far, 1.0 / 3), sn_q_axis_angle(y_axis, -30 * SN_RADIANS), 1e-14);
    assert_q_near(sn_q_slerp(sn_q_identity(), far, 1.5), sn_q_axis_angle(y_axis, -135 * SN_RADIANS), 1e-14);
    assert_q_near(sn_q_slerp(far, far, 0.3), far, 1e-14);
}

static void between_is_the_smallest_turn(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        sn_vec3 from = random_vector(&seed, 5);
        sn_vec3 to = sn_v3_sub(random_vector(&seed, pow(10, 1 - round % 18)), from);
        sn_quat turn = sn_q_between(from, to);
        assert_near(sn_v3_angle(sn_q_rotate(turn, from), to), 0, 1e-6);
        assert_near(sn_q_angle(turn, sn_q_identity()), sn_v3_angle(from, to), 1e-6);
    }
    assert_q_near(sn_q_between(sn_v3(0, 0, 0), x_axis), sn_q_identity(), 0);
}

static void two_directions_fix_a_rotation(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        sn_quat turn = random_rotation(&seed);
        sn_vec3 from = random_vector(&seed, 2), side = random_vector(&seed, 2), to = sn_q_rotate(turn, from);
        sn_vec3 leaning = sn_v3_add_scaled(sn_q_rotate(turn, side), to, 3);
        assert_q_near(sn_q_between_frames(from, side, to, leaning), turn, 1e-10);
    }
    assert_q_near(sn_q_between_frames(x_axis, x_axis, y_axis, z_axis), sn_q_axis_angle(z_axis, SN_PI / 2), 1e-14);
}

static void twist_is_found_under_a_swing(void **state) {
    (void)state;
    sn_quat swing = sn_q_axis_angle(z_axis, 1);
    assert_near(sn_q_twist_angle(sn_q_mul(swing, sn_q_axis_angle(x_axis, 0.7)), x_axis), 0.7, 1e-14);
    assert_near(sn_q_twist_angle(sn_q_mul(swing, sn_q_axis_angle(x_axis, 4)), x_axis), 4 - 2 * SN_PI, 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_right_factor_turns_first), cmocka_unit_test(slerp_is_even_and_takes_the_short_way),
        cmocka_unit_test(between_is_the_smallest_turn), cmocka_unit_test(two_directions_fix_a_rotation),
        cmocka_unit_test(twist_is_found_under_a_swing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
