#include "solve/rigid_fit.h"

#include "support/check.h"

static void any_turn_is_found_at_any_size(void **state) {
    (void)state;
    for (uint64_t round = 1, seed = 1; round <= 200; round++) {
        sn_quat turn = round == 1 ? sn_q(0, 1, 0, 0) : random_rotation(&seed);
        sn_vec3 from[6], to[6], shift = random_vector(&seed, 10);
        for (int i = 0; i < 6; i++) {
            from[i] = random_vector(&seed, 1);
            to[i] = sn_v3_add_scaled(shift, sn_q_rotate(turn, from[i]), (double)round / 20);
        }
        assert_q_near(sn_rigid_fit(from, to, 4 + (int)(round % 3), random_rotation(&seed)), turn, 1e-3);
    }
}

static void points_on_a_line_take_their_roll_from_the_guess(void **state) {
    (void)state;
    const sn_vec3 from[] = {{{0, 0, 0}}, {{1, 0, 0}}}, to[] = {{{0, 0, 0}}, {{0, 1, 0}}};
    sn_quat roll = sn_q_axis_angle(sn_v3(1, 0, 0), 1);
    assert_q_near(sn_rigid_fit(from, to, 2, roll), sn_q_mul(sn_q_axis_angle(sn_v3(0, 0, 1), SN_PI / 2), roll), 1e-3);
    assert_q_near(sn_rigid_fit(from, to, 1, roll), roll, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(any_turn_is_found_at_any_size),
        arena_test(points_on_a_line_take_their_roll_from_the_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
