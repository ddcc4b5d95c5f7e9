#include "math/euler.h"

#include "math/degrees.h"
#include "math/euler_lanes.h"
#include "support/check.h"

static void the_first_letter_turns_first(void **state) {
    (void)state;
    const char *names[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    sn_vec3 degrees = sn_v3(30, 40, 50);
    for (sn_euler_order order = SN_XYZ; order <= SN_ZYX; order++) {
        sn_quat product = sn_q_identity();
        for (int turn = 0; turn < 3; turn++) {
            int axis = names[order][turn] - 'X';
            assert_int_equal(sn_euler_axis(order, turn), axis);
            sn_vec3 direction = sn_v3(axis == 0, axis == 1, axis == 2);
            product = sn_q_mul(sn_q_axis_angle(direction, degrees.at[axis] * SN_RADIANS), product);
        }
        assert_q_near(sn_euler_to_quat(degrees, order), product, 1e-14);
        assert_int_equal(sn_euler_order_of(names[order][0] - 'X', names[order][1] - 'X'), order);
    }
}

static void angles_come_back_with_their_turns(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        sn_euler_order order = (sn_euler_order)(round % 6);
        sn_vec3 degrees = random_vector(&seed, 1000), near = sn_v3_add(degrees, random_vector(&seed, 40));
        assert_v3_near(sn_euler_from_quat(sn_euler_to_quat(degrees, order), order, near), degrees, 1e-7);
    }
}

static void gimbal_lock_is_exact_and_stays_near(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 600; round++) {
        sn_euler_order order = (sn_euler_order)(round % 6);
        sn_vec3 degrees = random_vector(&seed, 400);
        degrees.at[sn_euler_axis(order, 1)] = 90 + 180 * (round / 6 % 4 - 2);
        sn_quat locked = sn_euler_to_quat(degrees, order);
        assert_v3_near(sn_euler_from_quat(locked, order, degrees), degrees, 1e-9);
        assert_q_near(sn_euler_to_quat(sn_euler_from_quat(locked, order, random_vector(&seed, 400)), order), locked,
                      1e-12);
    }
}

static void no_rotation_gives_plain_zeros(void **state) {
    (void)state;
    sn_vec3 zeros = sn_v3(0, 0, 0), angles = sn_euler_from_quat(sn_q(0, 0, 0, -1), SN_ZYX, zeros);
    for (int axis = 0; axis < 3; axis++)
        assert_true(angles.at[axis] == 0 && !signbit(angles.at[axis]));
}

static void trigonometry_agrees_with_the_c_library(void **state) {
    (void)state;
    const long double radians = 3.14159265358979323846264338327950288L / 180;
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        double degrees = random_between(&seed, -1, 1) * (round % 2 ? 200 : 1e6);
        sn_sine_pair pair = sn_sine_and_cosine(degrees);
        assert_near(pair.sine, sinl(remainder(degrees, 360) * radians), 4e-16);
        assert_near(pair.cosine, cosl(remainder(degrees, 360) * radians), 4e-16);
        sn_vec3 point = random_vector(&seed, 1);
        point.y *= pow(10, 9 * point.z);
        double angle = (double)(atan2l(point.y, point.x) / radians);
        assert_near(sn_arctangent(point.y, point.x), angle, 1e-15 * fabs(angle));
    }
    assert_true(sn_sine_and_cosine(-450).sine == -1 && sn_sine_and_cosine(-450).cosine == 0);
    assert_true(sn_arctangent(0, 0) == 0 && sn_arctangent(0, -2) == 180 && sn_arctangent(-3, 3) == -45);
    assert_true(sn_sine_and_cosine(1e300).cosine == 1);
}

/* On a processor with AVX2 this holds that against plain instructions. */
static void lanes_give_the_same_bits(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 120; round++) {
        sn_euler_order order = (sn_euler_order)(round % 6);
        sn_vec3_lanes degrees, back;
        sn_quat_lanes rotations;
        for (int lane = 0; lane < SN_LANES; lane++)
            sn_v3_set_lane(&degrees, lane, random_vector(&seed, 700));
        sn_euler_to_quat_lanes(&degrees, order, &rotations);
        sn_euler_from_quat_lanes(&rotations, order, &back);
        for (int lane = 0; lane < SN_LANES; lane++) {
            sn_quat alone = sn_euler_to_quat(sn_v3_lane(&degrees, lane), order);
            for (int part = 0; part < 4; part++)
                assert_near(rotations.at[part][lane], alone.at[part], 0);
            assert_v3_near(sn_v3_lane(&back, lane), sn_euler_from_quat(alone, order, sn_v3_lane(&back, lane)), 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_letter_turns_first),           cmocka_unit_test(angles_come_back_with_their_turns),
        cmocka_unit_test(gimbal_lock_is_exact_and_stays_near),    cmocka_unit_test(no_rotation_gives_plain_zeros),
        cmocka_unit_test(trigonometry_agrees_with_the_c_library), cmocka_unit_test(lanes_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
