#include "formats/gltf/timing.h"

#include "support/check.h"

enum { KEY_COUNT = 200 };

static void baked_rates_are_recovered_and_their_keys_snap(void **state) {
    const sn_rate rates[] = {{24, 1}, {25, 1}, {30, 1}, {30000, 1001}, {24000, 1001}, {12, 1}, {60, 1}, {240, 1}};
    for (int i = 0; i < SN_COUNT(rates); i++) {
        double seconds[KEY_COUNT];
        for (int key = 0; key < KEY_COUNT; key++)
            seconds[key] = (float)((key + 1000) / sn_rate_fps(rates[i]));
        assert_true(sn_rate_equal(sn_gltf_infer_rate(*state, &(sn_gltf_times){seconds, KEY_COUNT}, 1), rates[i]));
        for (int key = 0; key < KEY_COUNT; key++)
            assert_int_equal(sn_gltf_snap_time(seconds[key], rates[i]), sn_frame_to_ticks(rates[i], key + 1000));
    }
}

static void times_rounded_to_milliseconds_still_tell_the_rate(void **state) {
    double seconds[KEY_COUNT];
    for (int key = 0; key < KEY_COUNT; key++)
        seconds[key] = round(key * 1000 / 60.0) / 1000;
    assert_near(sn_rate_fps(sn_gltf_infer_rate(*state, &(sn_gltf_times){seconds, KEY_COUNT}, 1)), 60, 0);
}

static void sparse_keys_pick_a_usual_rate(void **state) {
    const double film[] = {0, 7 / 24.0, 17 / 24.0, 2}, whole[] = {0, 1, 2, 3, 4}, odd[] = {0, 0.3141, 1.7183};
    assert_near(sn_rate_fps(sn_gltf_infer_rate(*state, &(sn_gltf_times){film, SN_COUNT(film)}, 1)), 24, 0);
    assert_near(sn_rate_fps(sn_gltf_infer_rate(*state, &(sn_gltf_times){whole, SN_COUNT(whole)}, 1)), 30, 0);
    assert_near(sn_rate_fps(sn_gltf_infer_rate(*state, &(sn_gltf_times){odd, SN_COUNT(odd)}, 1)), 30, 0);
    assert_near(sn_rate_fps(sn_gltf_infer_rate(*state, NULL, 0)), 30, 0);
}

static void a_time_between_frames_stays(void **state) {
    (void)state;
    assert_int_equal(sn_gltf_snap_time(1.001, (sn_rate){30, 1}), sn_seconds_to_ticks(1.001));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(baked_rates_are_recovered_and_their_keys_snap),
        arena_test(times_rounded_to_milliseconds_still_tell_the_rate),
        arena_test(sparse_keys_pick_a_usual_rate),
        cmocka_unit_test(a_time_between_frames_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
