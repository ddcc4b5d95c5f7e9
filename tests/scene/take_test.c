#include "scene/take.h"

#include "support/check.h"
#include "support/scenes.h"

static const sn_rate ten_fps = {10, 1};

static void a_track_on_any_layer_counts(void **state) {
    sn_take take = {0};
    sn_take_add_layer(*state, &take, "Base");
    sn_layer *above = sn_take_add_layer(*state, &take, "Above");
    assert_false(sn_take_has_tracks(&take));
    SN_PUSH(*state, above->tracks, (sn_track){0});
    assert_true(sn_take_has_tracks(&take));
}

static void events_sort_stably(void **state) {
    sn_take take = {0};
    const char *names[] = {"c", "b", "a", "d"};
    const sn_ticks times[] = {5, -1, 5, 0};
    for (int index = 0; index < SN_COUNT(names); index++)
        SN_PUSH(*state, take.events, (sn_event){.name = names[index], .time = times[index]});
    sn_take_sort_events(*state, &take);
    for (int index = 0; index < take.events.count; index++)
        assert_int_equal(take.events.items[index].name[0], "bdca"[index]);
}

static void frames_include_both_ends(void **state) {
    sn_take take = {.name = "Run", .start = -SECOND, .stop = sn_seconds_to_ticks(0.98)};
    sn_frames frames;
    sn_error err;
    assert_ok(sn_take_frames(*state, &take, ten_fps, &frames, &err), err);
    assert_true(frames.count == 21 && frames.times[0] == -SECOND && frames.times[20] == SECOND);
    take.stop = -2 * SECOND;
    assert_ok(sn_take_frames(*state, &take, ten_fps, &frames, &err), err);
    assert_int_equal(frames.count, 1);
    take.stop = SN_MAX_FRAMES * SECOND;
    assert_false(sn_take_frames(*state, &take, ten_fps, &frames, &err));
    assert_int_equal(err.status, SN_ERR_LIMIT);
    assert_contains(err.message, "Run");
}

static sn_track turn_about_z(sn_arena *arena, double from, double to, sn_interpolation interpolation) {
    sn_track track = *add_ramp(arena, &(sn_layer){0}, 0, SN_CHANNEL_QUATERNION, sn_v3(0, 0, from), sn_v3(0, 0, to));
    sn_segment segments[2] = {{interpolation, 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT}};
    for (int part = 0; part < 4; part++) {
        sn_curve *curve = SN_COPY(arena, sn_curve, track.curves[part], 1);
        curve->segments = SN_COPY(arena, sn_segment, segments, 2);
        track.curves[part] = curve;
    }
    return track;
}

static double degrees_at(sn_track track, sn_ticks time) {
    sn_quat turn = sn_track_quaternion(&track, time, &(int){0});
    assert_near(sn_q_dot(turn, turn), 1, 1e-14);
    return sn_q_twist_angle(turn, sn_v3(0, 0, 1)) / SN_RADIANS;
}

static void quaternions_interpolate_as_rotations(void **state) {
    assert_near(degrees_at(turn_about_z(*state, 0, 120, SN_LINEAR), SECOND / 4), 30, 1e-12);
    assert_near(degrees_at(turn_about_z(*state, 0, 120, SN_LINEAR), 2 * SECOND), 120, 1e-12);
    assert_near(degrees_at(turn_about_z(*state, 10, 120, SN_HOLD), SECOND / 4), 10, 1e-12);
    /* With flat tangents each part has come 5/32 of its way after a quarter of the time. */
    assert_near(degrees_at(turn_about_z(*state, 0, 180, SN_CUBIC), SECOND / 4), 2 * atan2(5, 27) / SN_RADIANS, 1e-12);
}

static void sparse_quaternions_become_continuous_angles_on_every_frame(void **state) {
    sn_track track = turn_about_z(*state, 130, 230, SN_LINEAR);
    sn_track euler = sn_track_to_euler(*state, &track, SN_YZX, sn_v3(0, 0, 480), ten_fps);
    assert_int_equal(euler.channel, SN_CHANNEL_EULER);
    assert_int_equal(euler.curves[2]->key_count, 11);
    for (int key = 0; key <= 10; key++) {
        assert_int_equal(euler.curves[2]->times[key], key * SECOND / 10);
        assert_near(euler.curves[2]->values[key], 490 + 10 * key, 1e-6);
        assert_near(euler.curves[0]->values[key], 0, 1e-6);
    }
}

static void angles_keep_to_the_rotation_between_frames_near_gimbal_lock(void **state) {
    enum { SAMPLES = 200 };
    uint64_t seed = 1;
    int key_count = 0;
    for (int round = 0; round < 100; round++) {
        sn_vec3 from = random_vector(&seed, 90), to = random_vector(&seed, 90);
        from.y = -90 + random_between(&seed, 0, 2);
        to.y = -90 + random_between(&seed, 0, 2);
        to.z = from.x + from.z - to.x; /* which leaves only a small turn between them */
        const sn_track *track = add_ramp(*state, &(sn_layer){0}, 0, SN_CHANNEL_QUATERNION, from, to);
        sn_track euler = sn_track_to_euler(*state, track, SN_XYZ, from, (sn_rate){1, 1});
        key_count += euler.curves[0]->key_count;
        for (sn_ticks time = 0; time <= SECOND; time += SECOND / SAMPLES) {
            sn_vec3 angles;
            for (int axis = 0; axis < 3; axis++)
                angles.at[axis] = sn_curve_value(euler.curves[axis], time, &(int){0});
            assert_q_near(sn_euler_to_quat(angles, SN_XYZ), sn_track_quaternion(track, time, &(int){0}),
                          0.05 * SN_RADIANS);
        }
    }
    assert_in_range(key_count, 250, 1000);
}

static void dense_stepped_and_still_quaternions_gain_no_keys(void **state) {
    sn_vec3 zero = sn_v3(0, 0, 0);
    sn_track dense = turn_about_z(*state, 0, 90, SN_LINEAR), stepped = turn_about_z(*state, 0, 90, SN_HOLD);
    sn_track tumbling = *add_ramp(*state, &(sn_layer){0}, 0, SN_CHANNEL_QUATERNION, zero, sn_v3(20, 30, 40));
    assert_int_equal(sn_track_to_euler(*state, &tumbling, SN_XYZ, zero, (sn_rate){1, 1}).curves[0]->key_count, 2);
    sn_track still = turn_about_z(*state, 20, 20, SN_LINEAR);
    sn_track keyless = {.channel = SN_CHANNEL_QUATERNION, .constants = {1, 0, 0, 1}};
    assert_ptr_equal(sn_track_to_euler(*state, &dense, SN_XYZ, zero, (sn_rate){1, 1}).curves[0]->times,
                     dense.curves[0]->times);
    const sn_curve *held = sn_track_to_euler(*state, &stepped, SN_XYZ, zero, ten_fps).curves[2];
    assert_true(held->key_count == 2 && sn_curve_interpolation(held, 0) == SN_HOLD);
    assert_int_equal(sn_track_to_euler(*state, &still, SN_XYZ, zero, ten_fps).curves[2]->key_count, 2);
    assert_near(sn_track_to_euler(*state, &keyless, SN_XYZ, zero, ten_fps).constants[0], 90, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_track_on_any_layer_counts),
        arena_test(events_sort_stably),
        arena_test(frames_include_both_ends),
        arena_test(quaternions_interpolate_as_rotations),
        arena_test(sparse_quaternions_become_continuous_angles_on_every_frame),
        arena_test(angles_keep_to_the_rotation_between_frames_near_gimbal_lock),
        arena_test(dense_stepped_and_still_quaternions_gain_no_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
