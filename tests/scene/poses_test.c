#include "scene/poses.h"

#include "support/check.h"
#include "support/scenes.h"

static const sn_ticks times[] = {0, SECOND / 3, SECOND};
static const sn_frames frames = {times, SN_COUNT(times)};

static sn_scene *scene_in_any_space(sn_arena *arena, uint64_t *seed, int round) {
    sn_scene *scene = random_scene(arena, seed, (scale_kind)(round % SCALE_KIND_COUNT));
    scene->space = random_space(seed);
    return scene;
}

static sn_poses poses_of(const sn_scene *scene, const bool *wanted) {
    return sn_poses_sample(scene->arena, scene, scene->takes.items, frames, wanted);
}

static void poses_are_the_canonical_world_matrices(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        const sn_scene *scene = scene_in_any_space(*state, &seed, round);
        sn_poses poses = poses_of(scene, NULL);
        sn_affine to_canonical = sn_space_to_canonical(&scene->space);
        const sn_affine *world = world_at(*state, scene, times[1]);
        for (int node = 0; node < scene->nodes.count; node++) {
            sn_affine canonical = sn_affine_mul(&to_canonical, &world[node]);
            sn_trs expected = sn_affine_to_trs(&canonical), pose = sn_poses_frame(&poses, 1)[node];
            assert_v3_near(pose.position, expected.position, 1e-10);
            assert_q_near(pose.rotation, expected.rotation, 1e-10);
            assert_v3_near(pose.scale, expected.scale, 1e-10);
        }
    }
}

static void a_wanted_node_brings_its_ancestors(void **state) {
    uint64_t seed = 2;
    const sn_scene *scene = random_scene(*state, &seed, UNEVEN_SCALES);
    bool *wanted = SN_ARRAY(*state, bool, scene->nodes.count);
    wanted[3] = true;
    sn_poses all = poses_of(scene, NULL), some = poses_of(scene, wanted);
    for (int node = 3; node != SN_NONE; node = scene->nodes.items[node].parent)
        assert_v3_near(sn_poses_frame(&some, 2)[node].position, sn_poses_frame(&all, 2)[node].position, 0);
}

/* Commits random poses on random channels, and requires the take to show them. */
static void check_commit(sn_scene *scene, uint64_t *seed) {
    int count = scene->nodes.count;
    sn_poses wished = poses_of(scene, NULL);
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, count);
    for (int node = 0; node < count; node++)
        channels[node] = (unsigned char)(random_bits(seed) % 4);
    for (int index = 0; index < count * frames.count; index++) {
        wished.world[index].position = random_vector(seed, 3);
        wished.world[index].rotation = random_rotation(seed);
    }
    sn_poses_commit(scene, scene->takes.items, &wished, channels);
    sn_poses shown = poses_of(scene, NULL);
    for (int index = 0; index < count * frames.count; index++) {
        if (channels[index % count] & SN_COMMIT_ROTATION)
            assert_q_near(shown.world[index].rotation, wished.world[index].rotation, 1e-9);
        if (channels[index % count] & SN_COMMIT_TRANSLATION)
            assert_v3_near(shown.world[index].position, wished.world[index].position, 1e-9);
    }
}

static void a_take_shows_what_was_committed(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 400; round++)
        check_commit(scene_in_any_space(*state, &seed, round), &seed);
}

static void a_commit_wins_over_layers_and_spares_muted_ones(void **state) {
    uint64_t seed = 4;
    for (int round = 0; round < 40; round++) {
        sn_scene *scene = random_scene(*state, &seed, EVEN_SCALES);
        sn_take *take = scene->takes.items;
        bool muted = take->layers.items[0].muted = round % 2;
        int track_count = take->layers.items[0].tracks.count;
        sn_layer *above = sn_take_add_layer(*state, take, "Above");
        for (int node = 0; node < scene->nodes.count; node++) {
            add_ramp(*state, above, node, SN_CHANNEL_EULER, sn_v3(10, 0, 0), sn_v3(0, 20, 30));
            add_ramp(*state, above, node, SN_CHANNEL_TRANSLATION, sn_v3(1, 0, 0), sn_v3(0, 2, 3));
        }
        check_commit(scene, &seed);
        assert_int_equal(take->layers.count, 2 + muted);
        if (muted) assert_true(take->layers.items[1].muted && take->layers.items[1].tracks.count == track_count);
    }
}

static void committing_a_sample_changes_nothing(void **state) {
    uint64_t seed = 5;
    for (int round = 0; round < 100; round++) {
        sn_scene *scene = scene_in_any_space(*state, &seed, round);
        const sn_affine *before = world_at(*state, scene, times[1]);
        sn_poses poses = poses_of(scene, NULL);
        unsigned char *channels = SN_ARRAY(*state, unsigned char, scene->nodes.count);
        memset(channels, SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION, (size_t)scene->nodes.count);
        sn_poses_commit(scene, scene->takes.items, &poses, channels);
        const sn_affine *after = world_at(*state, scene, times[1]);
        for (int node = 0; node < scene->nodes.count; node++)
            assert_near(affine_distance(after[node], before[node]), 0, 1e-9);
    }
}

static sn_scene *scaled_pair(sn_arena *arena, sn_vec3 parent_scale) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_node(scene, "parent", SN_NONE, SN_NODE_JOINT);
    sn_scene_add_node(scene, "child", 0, SN_NODE_JOINT);
    scene->nodes.items[0].transform.scale = parent_scale;
    sn_layer *layer = sn_scene_add_take(scene, "Spin", 0, SECOND)->layers.items;
    add_ramp(arena, layer, 1, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(300, 400, 720));
    return scene;
}

static void a_spin_under_slightly_uneven_scale_stays_continuous(void **state) {
    sn_scene *scene = scaled_pair(*state, sn_v3(1.001, 1, 0.999));
    sn_frames dense;
    sn_error err;
    assert_ok(sn_take_frames(*state, scene->takes.items, (sn_rate){200, 1}, &dense, &err), err);
    sn_poses poses = sn_poses_sample(*state, scene, scene->takes.items, dense, NULL);
    sn_poses_commit(scene, scene->takes.items, &poses, (unsigned char[]){0, SN_COMMIT_ROTATION});
    const sn_layer *layer = scene->takes.items[0].layers.items;
    assert_int_equal(layer->tracks.count, 1);
    for (int frame = 1; frame < dense.count; frame++) {
        assert_q_near(sn_poses_frame(&poses, frame)[1].rotation, sn_poses_frame(&poses, frame - 1)[1].rotation, 0.12);
        for (int part = 0; part < 4; part++) {
            const sn_curve *curve = layer->tracks.items[0].curves[part];
            assert_ptr_equal(curve->times, dense.times);
            assert_near(curve->values[frame], curve->values[frame - 1], 0.06);
        }
    }
}

static void a_scale_of_zero_gives_finite_keys(void **state) {
    for (int flat_axes = 1; flat_axes <= 3; flat_axes++) {
        sn_scene *scene = scaled_pair(*state, sn_v3(0, flat_axes < 2, flat_axes < 3));
        sn_poses poses = poses_of(scene, NULL);
        sn_poses_frame(&poses, 0)[1].position = sn_v3(1, 2, 3);
        sn_poses_commit(scene, scene->takes.items, &poses,
                        (unsigned char[]){0, SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION});
        sn_trs shown = poses_of(scene, NULL).world[1];
        assert_v3_near(shown.position, sn_v3(0, 2 * (flat_axes < 2), 3 * (flat_axes < 3)), 1e-12);
        assert_near(sn_q_dot(shown.rotation, shown.rotation), 1, 1e-12);
    }
}

static void assert_same_poses(const sn_trs *got, const sn_trs *want, int count, double tolerance) {
    for (int node = 0; node < count; node++) {
        assert_v3_near(got[node].position, want[node].position, tolerance);
        assert_q_near(got[node].rotation, want[node].rotation, tolerance + 1e-15);
        assert_v3_near(got[node].scale, want[node].scale, tolerance);
    }
}

/* Many frames go through vector lanes, and one alone does not. */
static void many_frames_are_the_same_as_one_at_a_time(void **state) {
    enum { COUNT = 37 };
    sn_ticks many[COUNT];
    for (int frame = 0; frame < COUNT; frame++)
        many[frame] = SECOND / 30 * frame;
    uint64_t seed = 9;
    for (int round = 0; round < 40; round++) {
        sn_scene *scene = scene_in_any_space(*state, &seed, round);
        int count = scene->nodes.count;
        unsigned char *channels = SN_ARRAY(*state, unsigned char, count);
        for (int node = 0; node < count; node++) {
            channels[node] = random_bits(&seed) % SN_COMMIT_SCALE;
            sn_transform *transform = &scene->nodes.items[node].transform;
            if (round % 5 && (node || round % 2))
                transform->rotation_offset = transform->rotation_pivot = transform->scale_offset =
                    transform->scale_pivot = sn_v3(0, 0, 0);
        }
        sn_poses before = sn_poses_sample(*state, scene, scene->takes.items, (sn_frames){many, COUNT}, NULL);
        sn_poses_commit(scene, scene->takes.items, &before, channels);
        sn_poses after = sn_poses_sample(*state, scene, scene->takes.items, before.frames, NULL);
        assert_same_poses(after.world, before.world, count * COUNT, 1e-8);
        for (int frame = 0; frame < COUNT; frame++) {
            sn_poses alone = sn_poses_sample(*state, scene, scene->takes.items, (sn_frames){many + frame, 1}, NULL);
            assert_same_poses(sn_poses_frame(&after, frame), alone.world, count, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(poses_are_the_canonical_world_matrices),
        arena_test(many_frames_are_the_same_as_one_at_a_time),
        arena_test(a_wanted_node_brings_its_ancestors),
        arena_test(a_take_shows_what_was_committed),
        arena_test(a_commit_wins_over_layers_and_spares_muted_ones),
        arena_test(committing_a_sample_changes_nothing),
        arena_test(a_spin_under_slightly_uneven_scale_stays_continuous),
        arena_test(a_scale_of_zero_gives_finite_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
