#include "takes/reduce.h"

#include "scene/sampler.h"
#include "support/check.h"
#include "support/scenes.h"
#include "takes/summary.h"

enum { KEYS = 61, CHECKS = 1009 }; /* a prime, so that the checks miss the times that the reduction tried */

static bool go_on(void *self, double done, sn_error *err) {
    (void)self;
    (void)done;
    (void)err;
    return true;
}

static const sn_host host = {.progress = go_on};

static sn_track wavy_track(sn_arena *arena, uint64_t *seed, int node, sn_channel channel, sn_interpolation way) {
    sn_track track = {node, channel};
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, KEYS);
    double size = channel == SN_CHANNEL_EULER ? 40 : 0.2,
           middle = channel == SN_CHANNEL_SCALE || channel == SN_CHANNEL_QUATERNION;
    for (int part = 0; part < sn_channel_width(channel); part++) {
        double *values = SN_ARRAY(arena, double, KEYS), pace = random_between(seed, 0, 2),
               phase = random_between(seed, 0, 6);
        sn_segment *segments = SN_ARRAY(arena, sn_segment, KEYS);
        for (int key = 0; key < KEYS; key++) {
            double angle = pace * key / (KEYS - 1) + phase, slope = size * pace * cos(angle);
            times[key] = SECOND * key / (KEYS - 1);
            values[key] = middle + size * (sin(angle) + random_between(seed, -1e-4, 1e-4));
            segments[key] = (sn_segment){way, slope, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
            if (key > 0) segments[key - 1].end_slope = slope;
        }
        track.curves[part] = SN_COPY(arena, sn_curve, (&(sn_curve){KEYS, times, values, segments}), 1);
    }
    return track;
}

/* Pivots, inherit modes, uneven scale and two layers. */
static sn_scene *wavy_scene(sn_arena *arena, uint64_t *seed, sn_interpolation way) {
    sn_scene *scene = random_scene(arena, seed, UNEVEN_SCALES);
    scene->space = sn_space_z_up(0.1);
    sn_take *take = scene->takes.items;
    take->layers.count = 0;
    sn_layer *layer = sn_take_add_layer(arena, take, "Base");
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_channel channels[] = {node % 2 ? SN_CHANNEL_EULER : SN_CHANNEL_QUATERNION,
                                       node % 3 ? SN_CHANNEL_TRANSLATION : SN_CHANNEL_SCALE};
        for (int i = 0; i < SN_COUNT(channels); i++)
            SN_PUSH(arena, layer->tracks, wavy_track(arena, seed, node, channels[i], way));
    }
    layer = sn_take_add_layer(arena, take, "Top");
    layer->weight = 0.5;
    SN_PUSH(arena, layer->tracks, wavy_track(arena, seed, 1, SN_CHANNEL_EULER, way));
    return scene;
}

/* In metres, at each node and at six points that lie no further from it than the reach. */
static double worst_distance(sn_arena *arena, const sn_scene *a, const sn_scene *b, double reach) {
    int count = a->nodes.count;
    sn_sampler *first = sn_sampler_new(arena, a, a->takes.items), *second = sn_sampler_new(arena, b, b->takes.items);
    sn_affine *want = SN_ARRAY(arena, sn_affine, count), *got = SN_ARRAY(arena, sn_affine, count);
    double *sizes = SN_ARRAY(arena, double, 3 * count), worst = 0, metres = a->space.metres_per_unit;
    for (int check = 0; check <= CHECKS; check++) {
        sn_sampler_world(first, SECOND * check / CHECKS, want);
        for (int place = 0; place < 3 * count; place++)
            sizes[place] = fmax(sizes[place], sn_v3_length(want[place / 3].axes[place % 3]));
    }
    for (int check = 0; check <= CHECKS; check++) {
        sn_sampler_world(first, SECOND * check / CHECKS, want);
        sn_sampler_world(second, SECOND * check / CHECKS, got);
        for (int place = 0; place < 3 * count; place++) {
            for (int side = -1; side <= 1; side++) {
                sn_vec3 point = {0};
                point.at[place % 3] = side * reach / metres / sizes[place];
                worst = fmax(worst, sn_v3_distance(sn_affine_point(&want[place / 3], point),
                                                   sn_affine_point(&got[place / 3], point)));
            }
        }
    }
    return worst * metres;
}

static void no_point_strays_further_than_the_error(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 16; round++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_scene *scene = wavy_scene(arena, &seed, round % 2 ? SN_CUBIC : SN_LINEAR),
                 *thin = sn_scene_clone(arena, scene);
        sn_reduce_settings settings = {round < 8 ? 0.001 : 0.02, 0.1, .by_track = round % 4 < 2};
        sn_reduce_worst worst;
        sn_error err;
        assert_ok(sn_take_reduce(thin, thin->takes.items, settings, &host, 0, &worst, &err), err);
        double measured = worst_distance(arena, scene, thin, settings.reach);
        assert_true(measured <= settings.error);
        assert_near(worst.error, measured, 0.05 * settings.error);
        assert_true(2 * sn_take_key_count(thin->takes.items) < sn_take_key_count(scene->takes.items));
        assert_int_equal(thin->takes.items[0].layers.count, 2);
        sn_arena_free(arena);
    }
}

static void only_corners_and_steps_stay(void **state) {
    static const double corner[] = {0, 1, 2, 3, 3, 3, 3}, steps[] = {0, 0, 0, 0, 5, 5, 5};
    static const sn_segment holds[7] = {{SN_HOLD}, {SN_HOLD}, {SN_HOLD}, {SN_HOLD}, {SN_HOLD}, {SN_HOLD}, {SN_HOLD}};
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "Box", SN_NONE, SN_NODE_PLAIN);
    sn_take *take = sn_scene_add_take(scene, "Move", 0, 6 * SECOND);
    const sn_ticks times[] = {0, SECOND, 2 * SECOND, 3 * SECOND, 4 * SECOND, 5 * SECOND, 6 * SECOND};
    const sn_curve bent = {7, times, corner}, stepped = {7, times, steps, holds};
    SN_PUSH(*state, take->layers.items[0].tracks, (sn_track){.curves = {&bent, &stepped}});
    sn_reduce_worst worst;
    sn_error err;
    assert_ok(sn_take_reduce(scene, take, (sn_reduce_settings){0.001, 0.1}, &host, 0, &worst, &err), err);
    const sn_curve *const *curves = take->layers.items[0].tracks.items[0].curves;
    assert_true(curves[0]->key_count == 3 && curves[0]->times[1] == 3 * SECOND);
    assert_true(curves[1]->key_count == 3 && curves[1]->times[1] == 4 * SECOND);
    assert_near(worst.error, 0, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(no_point_strays_further_than_the_error),
                                       arena_test(only_corners_and_steps_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
