#include "support/fbx_files.h"

#include "scene/sampler.h"
#include "scene/skinning.h"
#include "support/check.h"

enum { SAMPLES_PER_TAKE = 7 };

static const double TOLERANCE = 1e-4;

/* A scene at one moment. */
typedef struct shot {
    const sn_scene *scene;
    sn_sampler *sampler;
    sn_ticks time;
    sn_affine *world;
    sn_affine to_canonical;
} shot;

static shot shot_of(sn_arena *arena, const sn_scene *scene, int take, sn_ticks time) {
    shot made = {scene, sn_sampler_new(arena, scene, take == SN_NONE ? NULL : &scene->takes.items[take]), time,
                 SN_ARRAY(arena, sn_affine, scene->nodes.count), sn_space_to_canonical(&scene->space)};
    sn_sampler_world(made.sampler, time, made.world);
    return made;
}

static void assert_close(sn_vec3 got, sn_vec3 want, const char *name) {
    double distance = sn_v3_distance(got, want);
    require(distance <= TOLERANCE * fmax(1, sn_v3_length(want)), "%s is off by %g from (%g, %g, %g)", name, distance,
            want.x, want.y, want.z);
}

static void assert_same_place(const shot *got, sn_vec3 a, const shot *want, sn_vec3 b, const char *name) {
    assert_close(sn_affine_point(&got->to_canonical, a), sn_affine_point(&want->to_canonical, b), name);
}

static const float *deformed(sn_arena *arena, const shot *at, int node) {
    const sn_mesh *mesh = at->scene->nodes.items[node].mesh;
    double *weights = SN_ARRAY(arena, double, mesh->morph_count);
    for (int i = 0; i < mesh->morph_count; i++)
        weights[i] = sn_sampler_value(at->sampler, at->time, node, SN_CHANNEL_MORPH, i).x;
    float *points = SN_ARRAY(arena, float, 3 * mesh->point_count);
    sn_node_deform(arena, at->scene, node, at->world, weights, points, NULL);
    return points;
}

static void assert_same_value(const shot *got, const shot *want, int node, sn_channel channel, int index) {
    assert_close(sn_sampler_value(got->sampler, got->time, node, channel, index),
                 sn_sampler_value(want->sampler, want->time, node, channel, index),
                 want->scene->nodes.items[node].name);
}

static void assert_same_node(sn_arena *arena, const shot *got, const shot *want, int index) {
    const sn_node *a = &got->scene->nodes.items[index], *b = &want->scene->nodes.items[index];
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->parent, b->parent);
    assert_same_place(got, got->world[index].origin, want, want->world[index].origin, b->name);
    assert_same_value(got, want, index, SN_CHANNEL_VISIBILITY, 0);
    assert_int_equal(a->properties.count, b->properties.count);
    for (int i = 0; i < b->properties.count; i++)
        assert_same_value(got, want, index, SN_CHANNEL_PROPERTY, i);
    if (a->camera && b->camera) {
        assert_same_value(got, want, index, SN_CHANNEL_LENS, 0);
        sn_vec3 view = sn_v3(0.3, 0.4, -1), seen = sn_q_rotate(a->camera->aim, view),
                meant = sn_q_rotate(b->camera->aim, view);
        seen = sn_affine_vector(&got->to_canonical, sn_affine_vector(&got->world[index], seen));
        meant = sn_affine_vector(&want->to_canonical, sn_affine_vector(&want->world[index], meant));
        assert_close(sn_v3_unit(seen), sn_v3_unit(meant), b->name);
    }
    if (!a->mesh || !b->mesh) return;
    assert_int_equal(a->mesh->point_count, b->mesh->point_count);
    assert_int_equal(a->materials.count, b->materials.count);
    const float *points = deformed(arena, got, index), *wanted = deformed(arena, want, index);
    for (int i = 0; i < 3 * b->mesh->point_count; i += 3)
        assert_same_place(got, sn_v3_load(points + i), want, sn_v3_load(wanted + i), b->name);
}

static void assert_same_moment(sn_arena *arena, const sn_scene *got, const sn_scene *want, int take, sn_ticks time) {
    sn_arena *scratch = sn_arena_child(arena);
    shot a = shot_of(scratch, got, take, time), b = shot_of(scratch, want, take, time);
    for (int i = 0; i < want->nodes.count; i++)
        assert_same_node(scratch, &a, &b, i);
    sn_arena_free(scratch);
}

void assert_same_show(sn_arena *arena, const sn_scene *got, const sn_scene *want) {
    assert_true(got->nodes.count >= want->nodes.count);
    assert_int_equal(got->takes.count, want->takes.count);
    assert_true(sn_rate_equal(got->rate, want->rate));
    assert_same_moment(arena, got, want, SN_NONE, 0);
    for (int t = 0; t < want->takes.count; t++) {
        const sn_take *a = &got->takes.items[t], *b = &want->takes.items[t];
        assert_string_equal(a->name, b->name);
        assert_int_equal(a->start, b->start);
        assert_int_equal(a->stop, b->stop);
        assert_int_equal(a->events.count, b->events.count);
        /* On frames, since between them Euler angles and quaternions take different ways. */
        int64_t frames = (int64_t)sn_ticks_to_frames(want->rate, b->stop - b->start);
        for (int i = 0; i <= SAMPLES_PER_TAKE; i++)
            assert_same_moment(arena, got, want, t,
                               b->start + sn_frame_to_ticks(want->rate, frames * i / SAMPLES_PER_TAKE));
    }
}
