#include "solve/root_path.h"

#include "support/check.h"

enum { FPS = 30 };

typedef sn_root (*route)(double time);

/* The pelvis sways 4 cm and 8 degrees about the route, once in each stride of a second. */
static sn_root *follow(sn_arena *arena, route at, int count, double sway, bool is_loop) {
    sn_vec3 *positions = SN_ARRAY(arena, sn_vec3, count);
    sn_quat *turns = SN_ARRAY(arena, sn_quat, count);
    for (int i = 0; i < count; i++) {
        double time = (double)i / FPS, phase = sway * sin(2 * SN_PI * time + is_loop);
        sn_root root = at(time);
        positions[i] = sn_v3_add(root.position, sn_q_rotate(sn_root_turn(&root), sn_v3(0.04 * phase, 0.9, 0)));
        root.heading += 8 * SN_RADIANS * phase;
        turns[i] = sn_root_turn(&root);
    }
    return sn_find_root_path(arena, &(sn_pelvis_path){positions, turns, count, 1.0 / FPS, 0.85, is_loop});
}

static sn_root straight(double time) {
    return (sn_root){sn_v3(0, 0, 1.4 * time), 0};
}

static sn_root circling(double time) {
    double angle = 0.7 * time;
    return (sn_root){sn_v3(2 - 2 * cos(angle), 0, 2 * sin(angle)), angle};
}

static sn_root standing(double time) {
    (void)time;
    return (sn_root){sn_v3(3, 0, 1), 0.5};
}

static sn_root setting_off(double time) {
    return straight(fmax(time - 3, 0));
}

static void sway_stays_off_the_root(void **state) {
    const sn_root *roots = follow(*state, straight, 121, 1, false);
    for (int i = 0; i <= 120; i++) {
        assert_v3_near(roots[i].position, straight((double)i / FPS).position, 0.003);
        assert_near(roots[i].heading, 0, 0.5 * SN_RADIANS);
    }
}

static void a_curve_is_not_cut_and_whole_turns_count(void **state) {
    const sn_root *roots = follow(*state, circling, 421, 1, false);
    for (int i = 0; i <= 420; i++) {
        assert_v3_near(roots[i].position, circling((double)i / FPS).position, i > 45 && i < 375 ? 0.015 : 0.04);
        assert_near(roots[i].heading, 0.7 * i / FPS, 0.5 * SN_RADIANS);
    }
}

static void a_loop_keeps_its_speed_over_the_seam(void **state) {
    const sn_root *roots = follow(*state, circling, 31, 1, true);
    assert_near(roots[30].heading - roots[0].heading, 0.7, 1e-6);
    sn_vec3 first = sn_q_unrotate(sn_root_turn(&roots[0]), sn_v3_sub(roots[1].position, roots[0].position));
    sn_vec3 last = sn_q_unrotate(sn_root_turn(&roots[29]), sn_v3_sub(roots[30].position, roots[29].position));
    assert_v3_near(first, last, 0.001);
}

static void on_the_spot_it_does_not_move(void **state) {
    const sn_root *roots = follow(*state, standing, 100, 2, false);
    assert_v3_near(roots[0].position, standing(0).position, 0.01);
    for (int i = 0; i < 100; i++)
        assert_true(sn_v3_equal(roots[i].position, roots[0].position) && roots[i].heading == roots[0].heading);
    assert_v3_near(follow(*state, standing, 1, 0, false)->position, standing(0).position, 1e-9);
}

static void it_waits_for_the_body_to_set_off(void **state) {
    const sn_root *roots = follow(*state, setting_off, 181, 0, false);
    for (int i = 0; i <= 180; i++)
        assert_v3_near(roots[i].position, setting_off((double)i / FPS).position, abs(i - 90) > 6 ? 0.04 : 0.08);
}

static void a_somersault_keeps_its_heading(void **state) {
    sn_vec3 positions[61];
    sn_quat turns[61];
    for (int i = 0; i <= 60; i++) {
        positions[i] = sn_v3(0.05 * i, 1, 0);
        turns[i] =
            sn_q_mul(sn_q_axis_angle(sn_v3(0, 1, 0), SN_PI / 2), sn_q_axis_angle(sn_v3(1, 0, 0), i * SN_PI / 30));
    }
    const sn_root *roots = sn_find_root_path(*state, &(sn_pelvis_path){positions, turns, 61, 1.0 / FPS, 1, false});
    for (int i = 0; i <= 60; i++)
        assert_near(roots[i].heading, SN_PI / 2, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(sway_stays_off_the_root),
        arena_test(a_curve_is_not_cut_and_whole_turns_count),
        arena_test(a_loop_keeps_its_speed_over_the_seam),
        arena_test(on_the_spot_it_does_not_move),
        arena_test(it_waits_for_the_body_to_set_off),
        arena_test(a_somersault_keeps_its_heading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
