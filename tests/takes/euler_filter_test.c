#include "takes/euler_filter.h"

#include "scene/sampler.h"
#include "support/check.h"
#include "support/scenes.h"
#include "takes/bake.h"

enum { FRAMES = 61 };

static const sn_ticks FRAME = SECOND / 30;

static sn_scene *one_joint(sn_arena *arena, sn_euler_order order) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_node(scene, "Joint", SN_NONE, SN_NODE_JOINT);
    scene->nodes.items[0].transform.order = order;
    sn_scene_add_take(scene, "Turn", 0, SECOND);
    return scene;
}

/* As a careless exporter bakes it: each frame's angles are those nearest to zero. */
static sn_scene *baked_turn(sn_arena *arena, sn_euler_order order, sn_vec3 first, sn_vec3 step) {
    sn_scene *scene = one_joint(arena, order);
    scene->takes.items[0].stop = (FRAMES - 1) * FRAME;
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, FRAMES);
    sn_track track = {.channel = SN_CHANNEL_EULER};
    for (int axis = 0; axis < 3; axis++) {
        double *values = SN_ARRAY(arena, double, FRAMES);
        for (int frame = 0; frame < FRAMES; frame++) {
            times[frame] = frame * FRAME;
            sn_quat rotation = sn_euler_to_quat(sn_v3_add_scaled(first, step, frame), order);
            values[frame] = sn_euler_from_quat(rotation, order, sn_v3(0, 0, 0)).at[axis];
        }
        track.curves[axis] = sn_curve_linear(arena, times, values, FRAMES);
    }
    SN_PUSH(arena, scene->takes.items[0].layers.items[0].tracks, track);
    return scene;
}

static void assert_follows(sn_arena *arena, const sn_scene *scene, sn_vec3 first, sn_vec3 step) {
    sn_sampler *sampler = sn_sampler_new(arena, scene, scene->takes.items);
    for (sn_ticks time = 0; time <= scene->takes.items[0].stop; time += FRAME / 4)
        assert_v3_near(sn_sampler_value(sampler, time, 0, SN_CHANNEL_EULER, 0),
                       sn_v3_add_scaled(first, step, (double)time / FRAME), 1e-6);
}

static void wraps_and_flips_come_out_in_every_order(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        sn_vec3 first = random_vector(&seed, 20), step = random_vector(&seed, 6);
        step.at[round % 3] = 11;
        sn_scene *scene = baked_turn(*state, (sn_euler_order)(round / 3 % 6), first, step);
        assert_true(sn_take_filter_euler(scene, scene->takes.items, false).all.count > 0);
        assert_follows(*state, scene, first, step);
        assert_int_equal(sn_take_filter_euler(scene, scene->takes.items, false).all.count, 0);
    }
}

static void a_pitch_through_exactly_ninety_stays_continuous(void **state) {
    sn_vec3 first = sn_v3(40, 0, -25), step = sn_v3(0, 3, 0);
    sn_scene *scene = baked_turn(*state, SN_XYZ, first, step);
    sn_take_filter_euler(scene, scene->takes.items, false);
    assert_follows(*state, scene, first, step);
}

static void two_turns_between_two_keys_survive(void **state) {
    sn_scene *scene = one_joint(*state, SN_XYZ);
    sn_take *take = scene->takes.items;
    add_ramp(*state, take->layers.items, 0, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 720, 0));
    sn_scene *forced = sn_scene_clone(*state, scene);
    assert_int_equal(sn_take_filter_euler(forced, forced->takes.items, true).all.count, 1);
    assert_int_equal(sn_take_filter_euler(scene, take, false).all.count, 0);
    sn_error err;
    assert_ok(sn_take_bake(scene, take, scene->rate, NULL, &err), err);
    assert_int_equal(take->layers.items[0].tracks.items[0].curves[1]->key_count, 31);
    assert_follows(*state, scene, sn_v3(0, 0, 0), sn_v3(0, 24, 0));
}

static void a_propeller_keeps_its_turns_when_baked(void **state) {
    sn_scene *scene = one_joint(*state, SN_XYZ);
    add_ramp(*state, scene->takes.items[0].layers.items, 0, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, 9000));
    sn_error err;
    assert_ok(sn_take_bake(scene, scene->takes.items, scene->rate, NULL, &err), err);
    assert_follows(*state, scene, sn_v3(0, 0, 0), sn_v3(0, 0, 300));
}

static void new_frames_do_not_swing_round_at_a_wrap(void **state) {
    sn_scene *scene = baked_turn(*state, SN_XYZ, sn_v3(0, 0, 1), sn_v3(0, 0, 7));
    sn_error err;
    assert_ok(sn_take_bake(scene, scene->takes.items, (sn_rate){120, 1}, NULL, &err), err);
    assert_follows(*state, scene, sn_v3(0, 0, 1), sn_v3(0, 0, 7));
}

static void angles_that_a_layer_blends_are_left_alone(void **state) {
    sn_scene *scene = baked_turn(*state, SN_XYZ, sn_v3(10, 0, 10), sn_v3(0, 7, 0));
    sn_layer *top = sn_take_add_layer(*state, scene->takes.items, "Top");
    top->rotation_by_channel = true;
    add_ramp(*state, top, 0, SN_CHANNEL_EULER, sn_v3(0, 5, 0), sn_v3(0, 9, 0));
    sn_euler_repairs repairs = sn_take_filter_euler(scene, scene->takes.items, false);
    assert_true(repairs.all.count == 0 && repairs.skipped == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(wraps_and_flips_come_out_in_every_order),
        arena_test(a_pitch_through_exactly_ninety_stays_continuous),
        arena_test(two_turns_between_two_keys_survive),
        arena_test(a_propeller_keeps_its_turns_when_baked),
        arena_test(new_frames_do_not_swing_round_at_a_wrap),
        arena_test(angles_that_a_layer_blends_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
