/* Most bugs lie behind the parser, so whatever loads is also played, edited and saved. */
#include "fuzz/fuzz.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "scene/convert.h"
#include "scene/poses.h"
#include "scene/sampler.h"
#include "scene/skinning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUDGET = 32 << 20, MOST_FRAMES = 4, MOST_TAKES = 3 };

typedef struct trial {
    sn_arena *arena;
    sn_bytes input;
    void (*work)(sn_arena *arena, sn_bytes input);
} trial;

static sn_bytes terminated(sn_arena *arena, const uint8_t *data, size_t size) {
    return (sn_bytes){(const uint8_t *)sn_text_copy(arena, (const char *)data, size), size};
}

static bool run_trial(void *context, sn_error *err) {
    (void)err;
    const trial *run = context;
    run->work(run->arena, terminated(run->arena, run->input.data, run->input.size));
    return true;
}

void fuzz_run(const uint8_t *data, size_t size, void (*work)(sn_arena *arena, sn_bytes input)) {
    trial run = {sn_arena_root(BUDGET), {data, size}, work};
    sn_error err;
    sn_arena_guard(run.arena, run_trial, &run, &err);
    sn_arena_free(run.arena);
}

static void report(const char *what, const char *detail) {
    fprintf(stderr, "FINDING: %s: %s\n", what, detail);
    abort();
}

static bool read_any(void *self, const char *path, sn_bytes *out, sn_error *err) {
    *out = *(const sn_bytes *)self;
    return out->data || sn_fail(err, SN_ERR_FILE, "%s: no such file", path);
}

static bool read_saved(void *self, const char *path, sn_bytes *out, sn_error *err) {
    const sn_file_list *files = self;
    for (int i = 1; i < files->count; i++) {
        *out = files->items[i].content;
        if (sn_text_equal(files->items[i].path, path)) return true;
    }
    return sn_fail(err, SN_ERR_FILE, "%s: no such file", path);
}

static void save(sn_arena *parent, const sn_document *document, const char *path, sn_encoding encoding, int year) {
    sn_arena *arena = sn_arena_child(parent);
    sn_notes notes = {.arena = arena};
    sn_file_list files = {0};
    sn_error err;
    sn_write_options writing = sn_write_defaults();
    writing.encoding = encoding;
    writing.fbx_year = year;
    if (sn_document_encode(arena, document, path, &writing, &notes, &files, &err)) {
        for (int i = 0; i < files.count; i++)
            if (!sn_path_stays_inside(files.items[i].path)) report("it writes outside its folder", files.items[i].path);
        sn_read_options reading = {.metres_per_unit = 1, .up = SN_UP_Y};
        sn_bytes saved = terminated(arena, files.items[0].content.data, files.items[0].content.size);
        if (!sn_document_parse(arena, path, saved, (sn_neighbours){&files, read_saved}, &reading, NULL, &err))
            report("what it saved does not load", err.message);
    }
    sn_arena_free(arena);
}

static void play(sn_arena *arena, const sn_scene *scene, const sn_take *take) {
    sn_sampler *sampler = sn_sampler_new(arena, scene, take);
    sn_affine *world = SN_ARRAY(arena, sn_affine, scene->nodes.count);
    sn_ticks times[] = {take->start - SN_TICKS_PER_SECOND, take->stop, take->start / 2 + take->stop / 2};
    for (int i = 0; i < SN_COUNT(times); i++)
        sn_sampler_world(sampler, times[i], world);
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        if (!node->mesh) continue;
        sn_node_deform(arena, scene, i, world, node->morph_weights, SN_ARRAY(arena, float, 3 * node->mesh->point_count),
                       SN_ARRAY(arena, float, 3 * node->mesh->corner_count));
    }
}

/* Baking a long take is slow by rights, and would use up the run. */
static void shorten(sn_scene *scene) {
    scene->takes.count = SN_MIN(scene->takes.count, MOST_TAKES);
    for (int i = 0; i < scene->takes.count; i++) {
        sn_take *take = &scene->takes.items[i];
        take->stop = SN_MIN(take->stop, take->start + sn_frame_to_ticks(scene->rate, MOST_FRAMES));
    }
}

static void edit(sn_arena *arena, sn_scene *scene) {
    int added = sn_scene_add_node(scene, "Added", scene->nodes.count - 1, SN_NODE_JOINT);
    scene->nodes.items[0].name = "Renamed";
    scene->nodes.items[added / 2].transform.translation.y += 1;
    sn_take *take = scene->takes.count > 0 ? &scene->takes.items[0] : sn_scene_add_take(scene, "New", 0, 0);
    SN_PUSH(arena, take->events, (sn_event){"Step", added, take->start});
    sn_take_sort_events(arena, take);
    sn_frames frames;
    sn_error err;
    if (!sn_take_frames(arena, take, scene->rate, &frames, &err)) return;
    sn_poses poses = sn_poses_sample(arena, scene, take, frames, NULL);
    unsigned char *channels = SN_ARRAY(arena, unsigned char, scene->nodes.count);
    channels[added / 2] = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION;
    sn_poses_commit(scene, take, &poses, channels);
}

static sn_document *load(sn_arena *arena, sn_bytes input) {
    const char *mark = strstr((const char *)input.data, FUZZ_NEIGHBOUR_MARK);
    sn_bytes neighbour = {0};
    if (mark) {
        size_t size = (size_t)(mark - (const char *)input.data), skipped = size + strlen(FUZZ_NEIGHBOUR_MARK);
        neighbour = (sn_bytes){input.data + skipped, input.size - skipped};
        input = terminated(arena, input.data, size);
    }
    sn_read_options options = sn_read_defaults();
    sn_notes notes = {.arena = arena};
    sn_error err;
    return sn_document_parse(arena, "input", input, (sn_neighbours){&neighbour, read_any}, &options, &notes, &err);
}

static bool is_format(const sn_document *document, const char *extension) {
    return sn_text_equal(document->format->extensions[0], extension);
}

void fuzz_exercise_file(sn_arena *arena, sn_bytes input) {
    sn_document *document = load(arena, input);
    if (!document) return;
    sn_scene *scene = document->scene;
    play(arena, scene, &(sn_take){0});
    for (int i = 0; i < SN_MIN(scene->takes.count, MOST_TAKES); i++)
        play(arena, scene, &scene->takes.items[i]);

    /* The input's size picks among variants, so that each run stays short and each variant gets its turn. */
    size_t variant = input.size;
    sn_encoding encoding = variant % 2 ? SN_ENCODING_ASCII : SN_ENCODING_BINARY;
    const char *gltf = variant % 2 ? "out.gltf" : "out.glb";
    if (is_format(document, ".fbx") && variant % 3 == 0) save(arena, document, "out.fbx", encoding, 2014 + variant % 7);
    shorten(scene);
    if (!is_format(document, ".fbx")) save(arena, document, "out.fbx", encoding, SN_NONE);
    save(arena, document, gltf, SN_ENCODING_KEEP, SN_NONE);
    save(arena, document, "out.bvh", SN_ENCODING_KEEP, SN_NONE);

    edit(arena, scene);
    sn_space space = sn_space_z_up(0.01);
    sn_error err;
    if (variant % 5 == 0) sn_scene_convert_space(scene, &space);
    if (variant % 5 == 1 && !sn_scene_resample(scene, scene->rate, &err)) return;
    const char *own = is_format(document, ".bvh") ? "out.bvh" : is_format(document, ".fbx") ? "out.fbx" : gltf;
    save(arena, document, own, variant % 11 == 0 ? encoding : SN_ENCODING_KEEP, variant % 7 == 0 ? 2020 : SN_NONE);
}
