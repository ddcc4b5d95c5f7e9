#include "solve/foot_goals.h"

#include "support/check.h"

/* At 10 legs a second, a paw still skids at 1.5 while it is down, and a bent wrist keeps its sole off the floor. The
 * character's angles alone would carry it along at 5. */
static void a_galloping_paw_skids_no_further_than_the_actors(void **state) {
    enum { COUNT = 120, STRIDE = 40, STANCE = 14 };
    const double step = 1.0 / 120;
    sn_foot_sample *samples = SN_ARRAY(*state, sn_foot_sample, COUNT);
    sn_foot_goal *goals = SN_ARRAY(*state, sn_foot_goal, COUNT);
    double z = 0, free_z = 0;
    for (int i = 0; i < COUNT; i++) {
        bool is_down = i % STRIDE < STANCE;
        z += (is_down ? 1.5 : 14.5) * step;
        free_z += (is_down ? 5 : 12.6) * step;
        sn_vec3 paw = sn_v3(0, is_down ? 0.1 : 0, z);
        samples[i] = (sn_foot_sample){.ankle = paw,
                                      .heel = paw,
                                      .ball = paw,
                                      .hip = sn_v3(0, 1, 10 * i * step),
                                      .free_ankle = sn_v3(0, 0, free_z)};
    }
    const sn_foot_sample *foot = samples;
    sn_find_foot_goals(*state, &foot, 1, COUNT, 0, step, &goals);
    assert_near(goals[STRIDE + 11].ankle.z - goals[STRIDE + 3].ankle.z, 1.5 * 8 * step, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(a_galloping_paw_skids_no_further_than_the_actors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
