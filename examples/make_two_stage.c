/* Writes what examples/two_stage starts from: a street, and a designer's blockout of a water tower that leans, creaks
 * and falls across it. */
#include "base/limits.h"
#include "base/text.h"
#include "formats/document.h"
#include "samples/blocks.h"
#include "scene/poses.h"

#include <stdio.h>

#define MATERIAL(name, red, green, blue) static const sn_material name = {#name, 0, {{red, green, blue}}, {{0}}, 1, 0.8}
MATERIAL(Asphalt, 0.07, 0.07, 0.08);
MATERIAL(Paint, 0.85, 0.85, 0.8);
MATERIAL(Paving, 0.33, 0.32, 0.3);
MATERIAL(Steel, 0.85, 0.52, 0.03);
MATERIAL(Tank, 0.62, 0.03, 0.03);

/* The tower tips about its front feet, which stand at x = 0. */
static const double WIDTH = 3, HEIGHT = 9, BEAM = 0.3, LEAN_DEGREES = 18, FLAT_DEGREES = 86;

static void lay(const sn_scene *scene, sample_blocks *blocks, sn_vec3 low, sn_vec3 high, const sn_material *material) {
    SN_PUSH(scene->arena, *blocks, (sample_block){{low, high}, material});
}

static sn_scene *street(sn_arena *arena) {
    static const sn_camera lens = {0, {{0, 0, 0, 1}}, 32, 36, 20.25, 0.1, 1000};
    sn_scene *scene = sn_scene_new(arena);
    sample_blocks road = {0};
    lay(scene, &road, sn_v3(-60, -0.2, -90), sn_v3(60, 0, 60), &Paving);
    lay(scene, &road, sn_v3(-5, -0.2, -90), sn_v3(5, 0, 60), &Asphalt);
    for (int z = -88; z < 58; z += 6)
        lay(scene, &road, sn_v3(-0.1, -0.2, z), sn_v3(0.1, 0, z + 3), &Paint);
    sample_add_blocks(scene, "Road", SN_NONE, road);
    int camera = sn_scene_add_node(scene, "Camera", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[camera].camera = &lens;
    scene->nodes.items[camera].transform.translation = sn_v3(-1, 6, 28);
    return scene;
}

static double leaning(double share) {
    return LEAN_DEGREES * (1 - (1 - share) * (1 - share) * cos(2.5 * SN_PI * share * share));
}

static double creaking(double share) {
    return LEAN_DEGREES + sin(2 * SN_PI * share);
}

static double falling(double share) {
    const double landing = 0.8, drop = share / landing, bounce = (share - landing) / (1 - landing);
    return share < landing ? LEAN_DEGREES + (FLAT_DEGREES - LEAN_DEGREES) * drop * drop * drop
                           : FLAT_DEGREES - 3 * sin(SN_PI * bounce);
}

/* `tilt` gives degrees for a share of the clip. */
static bool add_clip(sn_scene *scene, const char *name, double seconds, double (*tilt)(double), sn_error *err) {
    sn_take *take = sn_scene_add_take(scene, name, 0, sn_seconds_to_ticks(seconds));
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    sn_poses poses = sn_poses_sample(scene->arena, scene, NULL, frames, NULL);
    for (int frame = 0; frame < frames.count; frame++)
        sn_poses_frame(&poses, frame)->rotation =
            sn_q_axis_angle(sn_v3(0, 0, -1), SN_RADIANS * tilt((double)frame / (frames.count - 1)));
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, scene->nodes.count);
    channels[0] = SN_COMMIT_ROTATION;
    sn_poses_commit(scene, take, &poses, channels);
    return true;
}

static sn_scene *water_tower(sn_arena *arena, sn_error *err) {
    static const double outline[][2] = {{0, 0}, {2.2, 0}, {2.2, 1.2}, {2.2, 2}, {2.2, 3.2}, {0, 4.4}};
    const sn_material *const bands[] = {&Tank, &Tank, &Paint, &Tank, &Paint};
    sn_scene *scene = sn_scene_new(arena);
    sample_blocks frame = {0};
    lay(scene, &frame, sn_v3(-WIDTH, 0, -WIDTH / 2), sn_v3(0, HEIGHT, WIDTH / 2), &Steel);
    for (int storey = 0; storey < 3; storey++) {
        double floor = storey * HEIGHT / 3, ceiling = floor + HEIGHT / 3 - BEAM;
        lay(scene, &frame, sn_v3(BEAM - WIDTH, floor, -WIDTH / 2), sn_v3(-BEAM, ceiling, WIDTH / 2), NULL);
        lay(scene, &frame, sn_v3(-WIDTH, floor, BEAM - WIDTH / 2), sn_v3(0, ceiling, WIDTH / 2 - BEAM), NULL);
    }
    int legs = sample_add_blocks(scene, "Legs", SN_NONE, frame);
    sample_add_turning(
        scene, "Tank", legs,
        &(sample_turning){sn_v3(-WIDTH / 2, HEIGHT, 0), sn_v3(0, 1, 0), SN_COUNT(outline), outline, bands});
    bool is_keyed = add_clip(scene, "Action_Lean", 1.5, leaning, err) &&
                    add_clip(scene, "Idle_Creak", 1, creaking, err) && add_clip(scene, "Action_Fall", 2, falling, err);
    return is_keyed ? scene : NULL;
}

typedef struct job {
    sn_arena *arena;
    const char *folder;
} job;

static bool write_models(void *context, sn_error *err) {
    const job *j = context;
    const char *const names[] = {"street", "water_tower"};
    sn_scene *scenes[] = {street(j->arena), water_tower(j->arena, err)};
    sn_write_options options = sn_write_defaults();
    sn_file_list files = {0};
    for (int i = 0; i < SN_COUNT(names); i++)
        if (!scenes[i] || !sn_document_encode(j->arena, sn_document_wrap(j->arena, scenes[i]),
                                              sn_text_format(j->arena, "%s/%s.fbx", j->folder, names[i]), &options,
                                              NULL, &files, err))
            return false;
    return sn_files_write(j->arena, files.items, files.count, err);
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: make_two_stage FOLDER\n", stderr);
        return 2;
    }
    job j = {sn_arena_root(SN_MAX_MEMORY), argv[1]};
    sn_error err = {.message = "out of memory"};
    bool written = j.arena && sn_arena_guard(j.arena, write_models, &j, &err);
    if (!written) fprintf(stderr, "make_two_stage: %s\n", err.message);
    if (j.arena) sn_arena_free(j.arena);
    return written ? 0 : 1;
}
