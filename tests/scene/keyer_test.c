#include "scene/keyer.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/scenes.h"

#define FRAME (SECOND / 30)

enum { FRAME_COUNT = 61 };

static sn_scene *one_node(sn_arena *arena) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_node(scene, "hand", SN_NONE, SN_NODE_PLAIN);
    sn_scene_add_take(scene, "wave", 0, 2 * SECOND);
    return scene;
}

static sn_frames frames_from(sn_arena *arena, int first, int count) {
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, count);
    for (int frame = 0; frame < count; frame++)
        times[frame] = (first + frame) * FRAME;
    return (sn_frames){times, count};
}

static void bend_curves(sn_arena *arena, uint64_t *seed, sn_track *track) {
    for (int part = 0; part < 3; part++) {
        sn_curve *curve = SN_COPY(arena, sn_curve, track->curves[part], 1);
        sn_segment *segments = SN_ARRAY(arena, sn_segment, 2);
        segments[0] = (sn_segment){SN_CUBIC, random_between(seed, -1, 1), random_between(seed, -1, 1),
                                   part ? random_between(seed, 0.1, 0.9) : SN_EVEN_WEIGHT,
                                   part ? random_between(seed, 0.1, 0.9) : SN_EVEN_WEIGHT};
        curve->segments = segments;
        track->curves[part] = curve;
    }
}

static sn_scene *random_stack(sn_arena *arena, uint64_t *seed, sn_channel channel, bool by_channel) {
    sn_scene *scene = one_node(arena);
    scene->nodes.items[0].transform.order = (sn_euler_order)(random_bits(seed) % 6);
    sn_take *take = scene->takes.items;
    for (int index = 0; index < 3; index++) {
        sn_layer *layer = index ? sn_take_add_layer(arena, take, "upper") : take->layers.items;
        layer->blend = random_bits(seed) % 2 ? SN_BLEND_ADD : SN_BLEND_PASS_THROUGH;
        layer->weight = random_between(seed, 0.4, 0.6);
        layer->rotation_by_channel = layer->scale_by_channel = by_channel;
        if (random_bits(seed) % 4 == 0) continue;
        double extent = sn_channel_is_rotation(channel) ? 8 : 0.5;
        sn_track *track = add_ramp(arena, layer, 0, channel, sn_v3_add(sn_v3(2, 2, 2), random_vector(seed, extent)),
                                   sn_v3_add(sn_v3(2, 2, 2), random_vector(seed, extent)));
        if (channel != SN_CHANNEL_QUATERNION) bend_curves(arena, seed, track);
    }
    return scene;
}

static void shows_the_values_through_any_stack_and_keeps_the_rest(void **state) {
    sn_arena *arena = *state;
    const sn_channel channels[] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_SCALE, SN_CHANNEL_EULER, SN_CHANNEL_QUATERNION};
    for (uint64_t round = 0, seed = 1; round < 400; round++) {
        sn_channel channel = channels[round % 4];
        sn_scene *before = random_stack(arena, &seed, channel, round / 4 % 2), *scene = sn_scene_clone(arena, before);
        sn_euler_order order = scene->nodes.items[0].transform.order;
        sn_vec3 values[5];
        sn_quat rotations[5];
        for (int frame = 0; frame < 5; frame++) {
            values[frame] = sn_v3_add(sn_v3(2, 2, 2), random_vector(&seed, 1));
            rotations[frame] = sn_euler_to_quat(values[frame], order);
        }
        sn_showing showing = {
            0, channel, 0, frames_from(arena, 10, 5), values, sn_channel_is_rotation(channel) ? rotations : NULL};
        sn_error err;
        assert_ok(sn_keyer_replace(sn_keyer_new(arena, scene, scene->takes.items, (int)(round % 3)), &showing, &err),
                  err);
        sn_sampler *old = sn_sampler_new(arena, before, before->takes.items);
        sn_sampler *new = sn_sampler_new(arena, scene, scene->takes.items);
        for (int frame = 0; frame < FRAME_COUNT; frame++) {
            sn_vec3 wanted =
                frame >= 10 && frame < 15 ? values[frame - 10] : sn_sampler_value(old, frame * FRAME, 0, channel, 0);
            assert_v3_near(sn_sampler_value(new, frame * FRAME, 0, channel, 0), wanted, 1e-8);
        }
    }
}

static void keeps_weighted_tangents_and_cycles_outside_the_range(void **state) {
    sn_arena *arena = *state;
    uint64_t seed = 5;
    sn_scene *scene = one_node(arena);
    sn_track *track =
        add_ramp(arena, scene->takes.items->layers.items, 0, SN_CHANNEL_TRANSLATION, sn_v3(0, 1, 2), sn_v3(3, 0, 1));
    bend_curves(arena, &seed, track);
    sn_curve cycle = *track->curves[1];
    cycle.after = (sn_extrapolation){SN_EXTRAPOLATE_ACCUMULATE, -1};
    track->curves[1] = &cycle;
    sn_track old = *track;
    sn_showing showing = {0, SN_CHANNEL_TRANSLATION, 0, frames_from(arena, 12, 1), &(sn_vec3){.x = 9}};
    sn_error err;
    assert_ok(sn_keyer_replace(sn_keyer_new(arena, scene, scene->takes.items, 0), &showing, &err), err);
    assert_int_equal(track->curves[0]->key_count, 5);
    for (int part = 0; part < 3; part++) {
        for (sn_ticks time = 0; time <= 2 * SECOND; time += time < SECOND ? FRAME / 8 : FRAME) {
            int a = 0, b = 0;
            if (time <= 11 * FRAME || time >= 13 * FRAME)
                assert_near(sn_curve_value(track->curves[part], time, &a), sn_curve_value(old.curves[part], time, &b),
                            1e-10);
        }
    }
}

static void a_full_turn_joins_the_keys_after_it_without_spinning_back(void **state) {
    sn_arena *arena = *state;
    sn_scene *scene = one_node(arena);
    sn_quat rotations[13];
    for (int frame = 0; frame < 13; frame++)
        rotations[frame] = sn_q_axis_angle(sn_v3(0, 0, 1), frame * 30 * SN_RADIANS);
    sn_showing showing = {0, SN_CHANNEL_EULER, 0, frames_from(arena, 10, 13), .rotations = rotations};
    sn_error err;
    assert_ok(sn_keyer_replace(sn_keyer_new(arena, scene, scene->takes.items, 0), &showing, &err), err);
    sn_sampler *sampler = sn_sampler_new(arena, scene, scene->takes.items);
    assert_v3_near(sn_sampler_value(sampler, 22 * FRAME + FRAME / 2, 0, SN_CHANNEL_EULER, 0), sn_v3(0, 0, 360), 1e-9);
}

static void steps_and_keys_only_the_ends_of_a_hold(void **state) {
    sn_arena *arena = *state;
    sn_scene *scene = one_node(arena);
    sn_vec3 values[20];
    for (int frame = 0; frame < 20; frame++)
        values[frame] = sn_v3(1, 0, 0);
    sn_showing showing = {0, SN_CHANNEL_TRANSLATION, 0, frames_from(arena, 10, 20), values, .shape = SN_KEY_STEPPED};
    sn_keyer *keyer = sn_keyer_new(arena, scene, scene->takes.items, 0);
    sn_error err;
    assert_ok(sn_keyer_replace(keyer, &showing, &err), err);
    const sn_curve *curve = sn_keyer_track(keyer, 0, SN_CHANNEL_TRANSLATION, 0)->curves[0];
    int cursor = 0;
    assert_int_equal(curve->key_count, 4);
    assert_near(sn_curve_value(curve, 10 * FRAME - 1, &cursor), 0, 0);
    assert_near(sn_curve_value(curve, 30 * FRAME - 1, &cursor), 1, 0);
    assert_near(sn_curve_value(curve, 30 * FRAME, &cursor), 0, 0);
}

static void names_the_layer_that_is_in_the_way(void **state) {
    sn_arena *arena = *state;
    sn_scene *scene = one_node(arena);
    sn_layer *cover = sn_take_add_layer(arena, scene->takes.items, "Cover");
    cover->blend = SN_BLEND_PASS_THROUGH;
    add_ramp(arena, cover, 0, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(0, 0, 0));
    sn_showing showing = {0, SN_CHANNEL_TRANSLATION, 0, frames_from(arena, 3, 1), &(sn_vec3){.x = 9}};
    sn_error err;
    assert_false(sn_keyer_insert(sn_keyer_new(arena, scene, scene->takes.items, 0), &showing, &err));
    assert_contains(err.message, "at frame 3: layer \"Cover\" overrides it");
    assert_int_equal(scene->takes.items->layers.items[0].tracks.count, 0);
    cover->weight = 0;
    assert_false(sn_keyer_insert(sn_keyer_new(arena, scene, scene->takes.items, 1), &showing, &err));
    assert_contains(err.message, "weight is too low");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(shows_the_values_through_any_stack_and_keeps_the_rest),
        arena_test(keeps_weighted_tangents_and_cycles_outside_the_range),
        arena_test(a_full_turn_joins_the_keys_after_it_without_spinning_back),
        arena_test(steps_and_keys_only_the_ends_of_a_hold),
        arena_test(names_the_layer_that_is_in_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
