/* Size and speed of compressed clips: a walk, a collapse, a level's worth of small clips, and skinning. */
#include "base/limits.h"
#include "formats/snclip/encode.h"
#include "runtime/sinew_clip.h"
#include "samples/debris.h"
#include "samples/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 9, SMALL_CLIPS = 1013, MOST_JOINTS = 500, VERTICES = 10000, REPEATS = 50 };

static double nanoseconds(void) {
    return (double)clock() * 1e9 / CLOCKS_PER_SEC;
}

static sn_rt_clip_file compressed(sn_arena *arena, const sn_scene *scene, size_t *size) {
    sn_clip_joints joints = sn_clip_joints_of(arena, scene, NULL);
    sn_bytes skeleton, clip;
    sn_error err;
    if (!sn_encode_skeleton(arena, scene, joints, &skeleton, &err) ||
        !sn_encode_clip(arena, scene, scene->takes.items, joints, (sn_clip_precision){1e-4, 0.03}, &clip, &err)) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
    *size = clip.size;
    return (sn_rt_clip_file){sn_rt_clip_open(clip.data, clip.size), sn_rt_skeleton_open(skeleton.data, skeleton.size)};
}

/* For one sample and model pose, with each clip at a time of its own. */
static double play(sn_arena *arena, const sn_rt_clip_file *files, int count, int steps, sn_rt_matrix *model) {
    sn_rt_pose *pose = sn_alloc(arena, sn_rt_pose_size(MOST_JOINTS), 1);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (int step = 0; step < steps; step++)
            for (int index = 0; index < count; index++) {
                sn_rt_ticks time = (sn_rt_ticks)(step + 7 * index) * (SN_RT_TICKS_PER_SECOND / 60);
                sn_rt_sample(files[index].skeleton, files[index].clip, time % sn_rt_clip_duration(files[index].clip),
                             pose);
                sn_rt_model_pose(files[index].skeleton, pose, NULL, model);
            }
        best = fmin(best, nanoseconds() - start);
    }
    return best / steps / count;
}

static void measure(sn_arena *arena, const char *name, const sn_scene *scene, int frames, sn_rt_matrix *model) {
    size_t size;
    double start = nanoseconds();
    sn_rt_clip_file file = compressed(arena, scene, &size);
    double taken = nanoseconds() - start, joints = sn_rt_joint_count(file.skeleton);
    printf("%s: %.0f joints, %zu bytes; a joint-frame takes %.2f bytes, %.0f ns to compress and %.1f ns to play\n",
           name, joints, size, (double)size / joints / frames, taken / joints / frames,
           play(arena, &file, 1, 2 * frames, model) / joints);
}

static void measure_skinning(sn_arena *arena, const sn_rt_matrix *palette) {
    sn_rt_vertex *vertices = SN_ARRAY(arena, sn_rt_vertex, VERTICES);
    sn_rt_skinned_vertex *out = SN_ARRAY(arena, sn_rt_skinned_vertex, VERTICES);
    for (int at = 0; at < VERTICES; at++)
        vertices[at] =
            (sn_rt_vertex){{1, 2, 3}, {0, 1, 0}, {0.4F, 0.3F, 0.2F, 0.1F}, {at % 31, at % 29, at % 23, at % 19}};
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (int repeat = 0; repeat < REPEATS; repeat++)
            sn_rt_skin(palette, vertices, VERTICES, out);
        best = fmin(best, nanoseconds() - start);
    }
    printf("skinning: %.2f ns a vertex\n", best / REPEATS / VERTICES);
}

int main(void) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    sn_rt_matrix *model = SN_ARRAY(arena, sn_rt_matrix, MOST_JOINTS);
    measure(arena, "walk", sample_actor(arena, SAMPLE_WALK, 30, 600).scene, 600, model);
    measure(arena, "collapse", sample_debris(arena, MOST_JOINTS, 600), 600, model);
    sn_rt_clip_file *files = SN_ARRAY(arena, sn_rt_clip_file, SMALL_CLIPS);
    for (int index = 0; index < SMALL_CLIPS; index++)
        files[index] = compressed(arena, sample_debris(arena, 1 + index * index / 7 % 4, 61), &(size_t){0});
    printf("%d clips of 1 to 4 joints: %.0f ns each\n", SMALL_CLIPS, play(arena, files, SMALL_CLIPS, REPEATS, model));
    measure_skinning(arena, model);
    sn_arena_free(arena);
    return 0;
}
