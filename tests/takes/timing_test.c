#include "takes/timing.h"

#include "support/check.h"
#include "support/scenes.h"

enum { ROUNDS = 300, SAMPLES = 40, MOST_KEYS = 7 };

static const sn_ticks FRAME = SECOND / 30;

/* Keys within two seconds, with every kind of segment and of extrapolation. */
static const sn_curve *random_curve(sn_arena *arena, uint64_t *seed) {
    int count = 1 + (int)(random_bits(seed) % MOST_KEYS);
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, count);
    double *values = SN_ARRAY(arena, double, count);
    sn_segment *segments = SN_ARRAY(arena, sn_segment, count);
    for (int key = 0; key < count; key++) {
        times[key] = (key ? times[key - 1] : 0) + FRAME * (sn_ticks)(1 + random_bits(seed) % 8);
        values[key] = random_between(seed, -50, 50);
        sn_vec3 numbers = random_vector(seed, 200);
        double weight = numbers.z > 80 ? numbers.z / 250 : SN_EVEN_WEIGHT;
        int kind = (int)(random_bits(seed) % 6);
        segments[key] =
            (sn_segment){(sn_interpolation)SN_MIN(kind, SN_CUBIC), numbers.x, numbers.y, weight, SN_EVEN_WEIGHT};
    }
    sn_curve curve = {count, times, values, segments};
    if (random_bits(seed) % 3 == 0)
        curve.before = (sn_extrapolation){(sn_extrapolation_mode)(random_bits(seed) % 5), -1};
    if (random_bits(seed) % 3 == 0) curve.after = (sn_extrapolation){(sn_extrapolation_mode)(random_bits(seed) % 5), 2};
    return SN_COPY(arena, sn_curve, &curve, 1);
}

/* The first layer has straight and slerped tracks; the second has curves of every kind, and an animated weight. */
static sn_scene *layered_scene(sn_arena *arena, uint64_t *seed) {
    static const double weights[] = {0.2, 1, 0.5};
    sn_scene *scene = random_scene(arena, seed, EVEN_SCALES);
    sn_take *take = scene->takes.items;
    take->stop = 2 * SECOND;
    sn_layer *layer = sn_take_add_layer(arena, take, "Top");
    layer->weight_curve = curve_of_seconds(arena, weights, SN_COUNT(weights));
    for (int node = 0; node < 3; node++) {
        sn_track track = {node, SN_CHANNEL_TRANSLATION};
        for (int axis = 0; axis < 3; axis++)
            track.curves[axis] = random_curve(arena, seed);
        SN_PUSH(arena, layer->tracks, track);
    }
    return scene;
}

static void assert_same_pose(sn_arena *arena, const sn_scene *a, sn_ticks time_a, const sn_scene *b, sn_ticks time_b) {
    const sn_affine *want = world_at(arena, a, time_a), *got = world_at(arena, b, time_b);
    for (int node = 0; node < a->nodes.count; node++)
        assert_near(affine_distance(got[node], want[node]), 0, 1e-7);
}

static void a_trim_changes_no_pose_within_its_range(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_scene *scene = layered_scene(arena, &seed), *trimmed = sn_scene_clone(arena, scene);
        sn_ticks start = FRAME / 2 * (sn_ticks)(random_bits(&seed) % 80);
        sn_span span = {start, start + FRAME / 2 * (sn_ticks)(random_bits(&seed) % 40)};
        sn_take_trim(arena, trimmed->takes.items, span);
        assert_int_equal(trimmed->takes.items[0].layers.count, scene->takes.items[0].layers.count);
        for (int sample = 0; sample <= SAMPLES; sample++) {
            sn_ticks time = span.start + (span.stop - span.start) * sample / SAMPLES;
            assert_same_pose(arena, scene, time, trimmed, time);
        }
        sn_arena_free(arena);
    }
}

static void shifts_and_stretches_move_every_pose_along(void **state) {
    static const double factors[] = {1, 3, -1, -2};
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_scene *scene = layered_scene(arena, &seed), *edited = sn_scene_clone(arena, scene);
        double factor = factors[round % SN_COUNT(factors)];
        sn_take_shift(arena, edited->takes.items, -SECOND);
        sn_take_stretch(edited, edited->takes.items, factor);
        assert_int_equal(edited->takes.items[0].start, -SECOND);
        assert_int_equal(edited->takes.items[0].stop, -SECOND + 2 * SECOND * (sn_ticks)fabs(factor));
        for (sn_ticks time = 0; time <= 2 * SECOND; time += 2 * SECOND / SAMPLES)
            assert_same_pose(arena, scene, time, edited,
                             -SECOND + (factor > 0 ? time : time - 2 * SECOND) * (sn_ticks)factor);
        sn_arena_free(arena);
    }
}

static void a_trim_removes_keys_and_splits_a_cubic(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_take *take = sn_scene_add_take(scene, "", 0, 3 * SECOND);
    sn_curve cube = *curve_of_seconds(*state, (double[]){0, 1, 8, 27}, 4); /* t^3 */
    cube.segments = (sn_segment[]){{SN_CUBIC, 0, 3, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT},
                                   {SN_CUBIC, 3, 12, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT},
                                   {SN_CUBIC, 12, 27, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT},
                                   {SN_LINEAR}};
    SN_PUSH(*state, take->layers.items[0].tracks, (sn_track){.curves = {&cube}});
    sn_take_trim(*state, take, (sn_span){SECOND * 3 / 2, 2 * SECOND});
    const sn_curve *cut = take->layers.items[0].tracks.items[0].curves[0];
    assert_int_equal(cut->key_count, 2);
    assert_near(cut->values[0], 3.375, 1e-12);
    assert_near(cut->segments[0].start_slope, 6.75, 1e-12);
}

static void events_and_cuts_follow(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_take *take = sn_scene_add_take(scene, "", 0, 40 * FRAME);
    for (int i = 0; i < 5; i++) {
        SN_PUSH(*state, take->events, (sn_event){"", i, 10 * FRAME * i});
        SN_PUSH(*state, take->cuts, (sn_cut){9 * FRAME * i, i});
    }
    sn_take_trim(*state, take, (sn_span){10 * FRAME, 30 * FRAME});
    assert_int_equal(take->events.count, 3);
    assert_int_equal(take->cuts.items[0].time, take->start);
    assert_int_equal(take->cuts.count, 3);
    sn_take_shift(*state, take, -10 * FRAME); /* shots 1, 2 and 3 start on frames 0, 8 and 17 of 20 */
    sn_take_stretch(scene, take, -1);
    const int cut_frames[] = {0, 4, 13};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(take->events.items[i].node, 3 - i);
        assert_int_equal(take->events.items[i].time, 10 * FRAME * i);
        assert_int_equal(take->cuts.items[i].camera, 3 - i);
        assert_int_equal(take->cuts.items[i].time, cut_frames[i] * FRAME);
    }
}

static void events_that_last_are_clipped_and_stretched(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_take *take = sn_scene_add_take(scene, "", 0, 40 * FRAME);
    SN_PUSH(*state, take->events, (sn_event){"over", .time = 0, .duration = 10 * FRAME});
    SN_PUSH(*state, take->events, (sn_event){"first", .time = 5 * FRAME, .duration = 8 * FRAME});
    SN_PUSH(*state, take->events, (sn_event){"last", .time = 25 * FRAME, .duration = 10 * FRAME, .is_manual = true});
    sn_take_trim(*state, take, (sn_span){10 * FRAME, 30 * FRAME});
    sn_take_stretch(scene, take, -2);
    const sn_event *events = take->events.items;
    assert_int_equal(take->events.count, 2);
    assert_true(events[0].is_manual && events[0].time == 10 * FRAME && events[0].duration == 10 * FRAME);
    assert_true(events[1].time == 44 * FRAME && events[1].duration == 6 * FRAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_trim_changes_no_pose_within_its_range),    arena_test(shifts_and_stretches_move_every_pose_along),
        arena_test(a_trim_removes_keys_and_splits_a_cubic),     arena_test(events_and_cuts_follow),
        arena_test(events_that_last_are_clipped_and_stretched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
