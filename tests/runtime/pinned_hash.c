/* Plays the files that it is given, and prints a hash of every bit that comes of each. It needs only the runtime, so
 * that tests/cli/determinism_test.py can build it for other compilers and processors. */
#include "world_digest.h"

#include <stdio.h>

enum { MOST_BYTES = 1 << 20, MOST_JOINTS = 256, VERTICES = 67, STEPS = 300 };

typedef struct file_data {
    _Alignas(SN_RT_ALIGNMENT) unsigned char bytes[MOST_BYTES];
} file_data;

static file_data files[2]; /* the last two, since a saved state follows its level */
static _Alignas(SN_RT_ALIGNMENT) unsigned char world_memory[MOST_BYTES], poses[2][MOST_JOINTS * 64];
static _Alignas(SN_RT_ALIGNMENT) sn_rt_matrix rest[MOST_JOINTS], model[MOST_JOINTS], palette[MOST_JOINTS];

static void skin(uint64_t *hash, int joints) {
    sn_rt_vertex vertices[VERTICES];
    sn_rt_skinned_vertex skinned[VERTICES];
    for (int at = 0; at < VERTICES; at++) {
        vertices[at] =
            (sn_rt_vertex){{(float)at / 7, -0.3F, 1.1F}, {0.6F, 0.48F, -0.64F}, {0.4F, 0.3F, 0.2F, 0.1F}, {0}};
        for (int influence = 0; influence < 4; influence++)
            vertices[at].joints[influence] = (uint16_t)((at + 5 * influence) % joints);
    }
    sn_rt_palette(model, rest, joints, palette);
    sn_rt_skin(palette, vertices, VERTICES, skinned);
    digest_bytes(hash, palette, (size_t)joints * sizeof *palette);
    digest_bytes(hash, skinned, sizeof skinned);
}

static bool play_clip(uint64_t *hash, const void *data, size_t size) {
    static const sn_rt_matrix root = {{{0.6F, 0, 0.8F, 3}, {0, 1, 0, -2}, {-0.8F, 0, 0.6F, 0.1F}}};
    sn_rt_clip_file file;
    if (!sn_rt_clip_file_open(data, size, &file) || !file.skeleton) return false;
    int joints = sn_rt_joint_count(file.skeleton);
    if (joints == 0 || joints > MOST_JOINTS || sn_rt_pose_size(joints) > sizeof *poses) return false;
    sn_rt_pose *pose = (sn_rt_pose *)poses[0], *trail = (sn_rt_pose *)poses[1];
    sn_rt_rest_pose(file.skeleton, trail);
    sn_rt_model_pose(file.skeleton, trail, NULL, rest);
    for (int step = -1; step <= STEPS + 1; step++) {
        sn_rt_sample(file.skeleton, file.clip, sn_rt_clip_duration(file.clip) * step / STEPS, pose);
        sn_rt_model_pose(file.skeleton, pose, NULL, model);
        digest_bytes(hash, model, (size_t)joints * sizeof *model);
        sn_rt_blend(file.skeleton, trail, pose, 0.3F, trail);
        sn_rt_model_pose(file.skeleton, trail, &root, model);
        skin(hash, joints);
    }
    return true;
}

/* From its start, or from a saved state. Each trigger is fired in turn, and the steps are uneven. */
static bool play_level(uint64_t *hash, const sn_rt_level *level, const void *state, size_t state_size) {
    sn_rt_world *world = level ? sn_rt_world_init(world_memory, sizeof world_memory, level, digest_event, hash) : NULL;
    if (!world || (state && !sn_rt_restore(world, state, state_size))) return false;
    for (int step = 0; step < STEPS; step++) {
        if (step % 70 == 10) sn_rt_fire(world, step / 70 % sn_rt_count(level, SN_RT_TRIGGER), NULL);
        sn_rt_advance(world, SN_RT_TICKS_PER_SECOND / (25 + step % 37));
        digest_world(hash, level, world);
    }
    static unsigned char saved[MOST_BYTES];
    digest_bytes(hash, saved, sn_rt_save(world, saved, sizeof saved));
    return true;
}

int main(int argc, char **argv) {
    const sn_rt_level *level = NULL;
    for (int index = 1; index < argc; index++) {
        unsigned char *data = files[index % 2].bytes;
        FILE *file = fopen(argv[index], "rb");
        size_t size = file ? fread(data, 1, MOST_BYTES, file) : 0;
        if (file) fclose(file);
        uint64_t hash = 0xCBF29CE484222325U;
        const sn_rt_level *previous = level;
        level = sn_rt_level_open(data, size);
        if (!play_level(&hash, level, NULL, 0) && !play_clip(&hash, data, size) &&
            !play_level(&hash, previous, data, size)) {
            fprintf(stderr, "%s cannot be played\n", argv[index]);
            return 1;
        }
        printf("%016llx\n", (unsigned long long)hash);
    }
    return 0;
}
