/* The encoder and the runtime, held against the scene's own evaluator and against hand calculations. */
#include "support/check.h"

#include "formats/snclip/encode.h"
#include "runtime/clip_format.h"
#include "samples/debris.h"
#include "samples/samples.h"
#include "scene/sampler.h"

typedef struct played {
    sn_bytes skeleton_bytes, clip_bytes;
    const sn_rt_skeleton *skeleton;
    const sn_rt_clip *clip;
    sn_clip_joints joints;
    sn_rt_pose *pose;
    sn_rt_matrix *model;
} played;

static played encoded(sn_arena *arena, const sn_scene *scene, const bool *wanted, double error) {
    played p = {.joints = sn_clip_joints_of(arena, scene, wanted)};
    sn_error err;
    assert_ok(sn_encode_skeleton(arena, scene, p.joints, &p.skeleton_bytes, &err), err);
    assert_ok(sn_encode_clip(arena, scene, scene->takes.items, p.joints, (sn_clip_precision){error, 0.03},
                             &p.clip_bytes, &err),
              err);
    p.skeleton = sn_rt_skeleton_open(p.skeleton_bytes.data, p.skeleton_bytes.size);
    p.clip = sn_rt_clip_open(p.clip_bytes.data, p.clip_bytes.size);
    require(p.skeleton && p.clip && sn_rt_clip_fits(p.clip, p.skeleton), "what was encoded does not open");
    p.pose = sn_alloc(arena, sn_rt_pose_size(p.joints.nodes.count), 1);
    p.model = SN_ARRAY(arena, sn_rt_matrix, p.joints.nodes.count);
    return p;
}

static sn_vec3 through(const sn_rt_matrix *matrix, sn_vec3 point) {
    sn_vec3 out;
    for (int row = 0; row < 3; row++)
        out.at[row] = sn_v3_dot(sn_v3_load(matrix->rows[row]), point) + matrix->rows[row][3];
    return out;
}

/* Of points 3 cm along each axis, when that is at its longest, at every `stride` frames. */
static double worst_error(sn_arena *arena, const sn_scene *scene, const played *p, double stride) {
    const sn_take *take = scene->takes.items;
    sn_sampler *sampler = sn_sampler_new(arena, scene, take);
    sn_affine *world = SN_ARRAY(arena, sn_affine, scene->nodes.count), space = sn_space_to_canonical(&scene->space);
    sn_vec3 *sizes = SN_ARRAY(arena, sn_vec3, scene->nodes.count);
    for (int frame = 0; take->start + sn_frame_to_ticks(scene->rate, frame) <= take->stop; frame++) {
        sn_sampler_world(sampler, take->start + sn_frame_to_ticks(scene->rate, frame), world);
        for (int at = 0; at < 3 * scene->nodes.count; at++)
            sizes[at / 3].at[at % 3] = fmax(sizes[at / 3].at[at % 3], sn_v3_length(world[at / 3].axes[at % 3]));
    }
    double worst = 0;
    for (int step = 0; sn_frames_to_ticks(scene->rate, step * stride) <= take->stop - take->start; step++) {
        sn_ticks time = sn_frames_to_ticks(scene->rate, step * stride);
        sn_sampler_world(sampler, take->start + time, world);
        sn_rt_sample(p->skeleton, p->clip, time, p->pose);
        sn_rt_model_pose(p->skeleton, p->pose, NULL, p->model);
        for (int joint = 0; joint < p->joints.nodes.count; joint++)
            for (int axis = 0; axis < 3; axis++) {
                sn_affine truth = sn_affine_mul(&space, &world[p->joints.nodes.items[joint]]);
                double size = sizes[p->joints.nodes.items[joint]].at[axis] * scene->space.metres_per_unit;
                sn_vec3 point = sn_v3_scale(sn_v3_axis(axis), 0.03 / size);
                double off = sn_v3_distance(through(&p->model[joint], point), sn_affine_point(&truth, point));
                require(isfinite(off), "joint %d is lost", joint);
                worst = fmax(worst, off);
            }
    }
    return worst;
}

static void a_walk_keeps_to_each_error_and_shrinks_with_it(void **state) {
    const sn_scene *scene = sample_actor(*state, SAMPLE_WALK, 30, 61).scene;
    size_t size = SIZE_MAX;
    for (int power = -5; power < -1; power++) {
        double error = pow(10, power);
        played p = encoded(*state, scene, NULL, error);
        double worst = worst_error(*state, scene, &p, 1);
        require(worst <= error && worst > 0.3 * error, "%g off, with %g allowed", worst, error);
        assert_true(p.clip_bytes.size < size);
        size = p.clip_bytes.size;
    }
}

static void ancestors_may_be_left_out(void **state) {
    const sn_scene *scene = sample_actor(*state, SAMPLE_WALK, 30, 20).scene;
    bool *wanted = SN_ARRAY(*state, bool, scene->nodes.count);
    for (int node = 2; node < scene->nodes.count; node += 3)
        wanted[node] = true;
    played p = encoded(*state, scene, wanted, 1e-4);
    assert_near(worst_error(*state, scene, &p, 1), 0, 1e-4);
}

static void debris_costs_little_while_it_lies_still(void **state) {
    const sn_scene *scene = sample_debris(*state, 24, 400);
    played brief = encoded(*state, sample_debris(*state, 24, 61), NULL, 1e-4), p = encoded(*state, scene, NULL, 1e-4);
    assert_near(worst_error(*state, scene, &p, 1), 0, 1e-4);
    assert_near(worst_error(*state, scene, &p, 0.37), 0, 2e-3); /* between frames, it blends as the scene does */
    assert_true(p.clip_bytes.size < 2 * brief.clip_bytes.size);
}

/* Keys that wander or jump, down to none. */
static void add_random_track(sn_scene *scene, uint64_t *seed, int node, sn_channel channel, sn_frames frames) {
    double middle = channel == SN_CHANNEL_SCALE, extent = channel == SN_CHANNEL_EULER ? 180 : 0.5;
    double pace = pow(10, random_between(seed, -3, 0));
    if (random_bits(seed) % 3 == 0) return;
    if (middle && random_bits(seed) % 4 == 0) middle = -1;
    sn_track track = {.node = node, .channel = channel};
    for (int axis = 0; axis < 3; axis++) {
        double *values = SN_ARRAY(scene->arena, double, frames.count), phase = random_between(seed, 0, 6);
        for (int frame = 0; frame < frames.count; frame++)
            values[frame] = (axis ? fabs(middle) : middle) + extent * sin(phase += random_between(seed, 0, pace));
        track.curves[axis] = sn_curve_linear(scene->arena, frames.times, values, frames.count);
    }
    SN_PUSH(scene->arena, scene->takes.items[0].layers.items[0].tracks, track);
}

static void random_trees_keep_to_the_error(void **state) {
    for (uint64_t round = 0; round < 150; round++) {
        uint64_t seed = round;
        sn_scene *scene = sn_scene_new(*state);
        scene->rate = round % 2 ? (sn_rate){30000, 1001} : (sn_rate){24, 1};
        if (round % 3 == 0) scene->space = sn_space_z_up(0.5);
        sn_take *take = sn_scene_add_take(scene, "", 0, sn_frame_to_ticks(scene->rate, (int64_t)round % 70));
        sn_frames frames;
        sn_error err;
        assert_ok(sn_take_frames(*state, take, scene->rate, &frames, &err), err);
        for (int node = 0; node <= (int)round % 9; node++) {
            int parent = node - 1 - (int)(random_bits(&seed) % 2);
            sn_scene_add_node(scene, "", SN_MAX(parent, SN_NONE), SN_NODE_JOINT);
            scene->nodes.items[node].transform.translation = random_vector(&seed, 0.5);
            add_random_track(scene, &seed, node, SN_CHANNEL_EULER, frames);
            if (random_bits(&seed) % 3 == 0) add_random_track(scene, &seed, node, SN_CHANNEL_TRANSLATION, frames);
            if (random_bits(&seed) % 3 == 0) add_random_track(scene, &seed, node, SN_CHANNEL_SCALE, frames);
        }
        played p = encoded(*state, scene, NULL, 1e-4);
        double worst = worst_error(*state, scene, &p, 1);
        require(worst <= 1e-4, "round %d is %g off", (int)round, worst);
    }
}

static void a_child_may_make_up_for_a_shrinking_parent(void **state) {
    enum { FRAMES = 40 };
    sn_scene *scene = sample_debris(*state, 3, FRAMES);
    sn_layer *layer = scene->takes.items[0].layers.items;
    const sn_ticks *times = layer->tracks.items[0].curves[0]->times;
    layer->tracks.count = 0;
    for (int node = 0; node < 3; node++) {
        scene->nodes.items[node].parent = node - 1;
        scene->nodes.items[node].transform.translation = sn_v3(0.01, 0, 0);
        scene->nodes.items[node].transform.inherit = SN_INHERIT_NO_SCALE;
    }
    double *scales = SN_ARRAY(*state, double, FRAMES);
    for (int frame = 0; frame < FRAMES; frame++)
        scales[frame] = pow(0.93, frame);
    const sn_curve *curve = sn_curve_linear(*state, times, scales, FRAMES);
    SN_PUSH(*state, layer->tracks, (sn_track){0, SN_CHANNEL_SCALE, 0, {curve, curve, curve}});
    played p = encoded(*state, scene, NULL, 1e-4);
    assert_near(worst_error(*state, scene, &p, 1), 0, 1e-4);
}

static void time_is_held_to_the_clip(void **state) {
    played p = encoded(*state, sample_debris(*state, 1, 30), NULL, 1e-4);
    const sn_rt_ticks times[2][2] = {{0, INT64_MIN}, {29 * (SN_TICKS_PER_SECOND / 30LL), INT64_MAX}};
    assert_int_equal(sn_rt_clip_duration(p.clip), times[1][0]);
    for (int end = 0; end < 2; end++) {
        sn_rt_transform shown[2];
        for (int beyond = 0; beyond < 2; beyond++) {
            sn_rt_sample(p.skeleton, p.clip, times[end][beyond], p.pose);
            shown[beyond] = sn_rt_pose_joint(p.pose, 0);
        }
        assert_memory_equal(&shown[0], &shown[1], sizeof *shown);
    }
}

static void blending_goes_the_short_way_under_a_root(void **state) {
    played p = encoded(*state, sample_debris(*state, 1, 1), NULL, 1e-4);
    sn_rt_pose *other = sn_alloc(*state, sn_rt_pose_size(1), 1);
    sn_rt_pose_set_joint(p.pose, 0, &(sn_rt_transform){{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}});
    sn_rt_pose_set_joint(other, 0, &(sn_rt_transform){{0, 0, -3, -3}, {4, 0, 0}, {3, 3, 3}});
    sn_rt_blend(p.skeleton, p.pose, other, 0.5F, p.pose);
    sn_rt_model_pose(p.skeleton, p.pose, &(sn_rt_matrix){{{0, 0, 1, 0}, {0, 1, 0, 10}, {-1, 0, 0, 0}}}, p.model);
    assert_v3_near(through(p.model, sn_v3(1, 0, 0)), sn_v3(0, 10 + sqrt(2), -2 - sqrt(2)), 1e-5);
}

static void skinning_is_the_weighted_sum_and_stays_in_its_arrays(void **state) {
    enum { JOINTS = 5, MOST = 6 };
    uint64_t seed = 1;
    sn_rt_matrix matrices[2][JOINTS], palette[JOINTS];
    for (int at = 0; at < 2 * JOINTS * 12; at++)
        matrices[at % 2][at / 2 % JOINTS].rows[at / 40][at / 10 % 4] = (float)random_between(&seed, -1, 1);
    sn_rt_palette(matrices[0], matrices[1], JOINTS, palette);
    for (size_t count = 1; count <= MOST; count++) {
        sn_rt_vertex *vertices = SN_ARRAY(*state, sn_rt_vertex, count);
        sn_rt_skinned_vertex out[MOST + 1] = {0};
        for (size_t at = 0; at < count; at++) {
            vertices[at] = (sn_rt_vertex){.weights = {0.4F, 0.3F, 0.2F, 0.1F}, .joints = {at % 4, 4, 0, at % 3}};
            sn_v3_store(vertices[at].position, random_vector(&seed, 1));
            sn_v3_store(vertices[at].normal, random_vector(&seed, 1));
        }
        assert_true(sn_rt_vertices_fit(vertices, count, JOINTS));
        assert_false(sn_rt_vertices_fit(vertices, count, JOINTS - 1));
        sn_rt_skin(palette, vertices, count, out);
        assert_true(out[count].position[0] == 0);
        for (size_t at = 0; at < count; at++) {
            const sn_rt_vertex *v = &vertices[at];
            sn_vec3 points[2] = {sn_v3_load(v->position), sn_v3_add(sn_v3_load(v->position), sn_v3_load(v->normal))};
            sn_vec3 sums[2] = {0};
            for (int i = 0; i < 8; i++) {
                sn_vec3 bound = through(&matrices[1][v->joints[i / 2]], points[i % 2]);
                sums[i % 2] =
                    sn_v3_add_scaled(sums[i % 2], through(&matrices[0][v->joints[i / 2]], bound), v->weights[i / 2]);
            }
            assert_v3_near(sn_v3_load(out[at].position), sums[0], 1e-5);
            assert_v3_near(sn_v3_load(out[at].normal), sn_v3_sub(sums[1], sums[0]), 1e-5);
        }
    }
}

static void every_cut_and_every_changed_byte_is_refused(void **state) {
    played p = encoded(*state, sample_debris(*state, 3, 20), NULL, 1e-4);
    for (int shares = 0; shares < 2; shares++) {
        sn_bytes whole = sn_encode_clip_file(*state, p.clip_bytes, p.skeleton_bytes, shares ? "a.snclip" : NULL);
        uint8_t *copy = sn_alloc_copy(*state, whole.data, whole.size, 1);
        sn_rt_clip_file file;
        for (size_t at = 0; at < whole.size; at++) {
            assert_false(sn_rt_clip_file_open(sn_alloc_copy(*state, copy, at, 1), at, &file));
            copy[at] ^= 1 << at % 8;
            assert_false(sn_rt_clip_file_open(copy, whole.size, &file));
            copy[at] ^= 1 << at % 8;
        }
        assert_true(sn_rt_clip_file_open(copy, whole.size, &file));
    }
}

/* The sanitized build is the judge of what opens. */
static void damage_under_a_right_checksum_is_refused_or_harmless(void **state) {
    played p = encoded(*state, sample_debris(*state, 3, 20), NULL, 1e-4);
    int refused = 0;
    for (size_t bit = 0; bit < p.clip_bytes.size * 8; bit += 3) {
        sn_rt_seal *seal = sn_alloc_copy(*state, p.clip_bytes.data, p.clip_bytes.size, 1);
        ((uint8_t *)seal)[bit / 8] ^= 1 << bit % 8;
        seal->checksum = sn_rt_seal_checksum(seal, p.clip_bytes.size);
        const sn_rt_clip *clip = sn_rt_clip_open(seal, p.clip_bytes.size);
        refused += !clip;
        for (int part = 0; clip && sn_rt_clip_fits(clip, p.skeleton) && part <= 7; part++)
            sn_rt_sample(p.skeleton, clip, sn_rt_clip_duration(clip) / 7 * part, p.pose);
    }
    assert_true(refused > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_walk_keeps_to_each_error_and_shrinks_with_it),
        arena_test(ancestors_may_be_left_out),
        arena_test(debris_costs_little_while_it_lies_still),
        arena_test(random_trees_keep_to_the_error),
        arena_test(a_child_may_make_up_for_a_shrinking_parent),
        arena_test(time_is_held_to_the_clip),
        arena_test(blending_goes_the_short_way_under_a_root),
        arena_test(skinning_is_the_weighted_sum_and_stays_in_its_arrays),
        arena_test(every_cut_and_every_changed_byte_is_refused),
        arena_test(damage_under_a_right_checksum_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
