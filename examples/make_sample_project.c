/* Writes a small project to try sinew on: a character, three clips on another skeleton, and a recipe. A second recipe
 * drives a four-armed character with two of the clips at once. */
#include "base/limits.h"
#include "base/path.h"
#include "formats/document.h"
#include "samples/samples.h"

#include <stdio.h>
#include <stdlib.h>

enum { FPS = 30 };

static const struct {
    const char *path;
    sample_motion motion;
    int frame_count;
} CLIPS[] = {
    {"mocap/walk.bvh", SAMPLE_WALK, 100}, {"mocap/run.bvh", SAMPLE_RUN, 56}, {"mocap/turn.bvh", SAMPLE_TURN, 122}};

static const char RECIPE[] = "{\n"
                             "  \"rootdir\": \"mocap\",\n"
                             "  \"extensions\": [\".bvh\"],\n"
                             "  \"steps\": [\n"
                             "    {\"op\": \"retarget\", \"to\": \"mannequin.fbx\"},\n"
                             "    {\"op\": \"footsteps\"},\n"
                             "    {\"op\": \"preview\"}\n"
                             "  ],\n"
                             "  \"output\": \"out/{stem}.fbx\"\n"
                             "}\n";

static const char FOUR_ARMS_RECIPE[] =
    "{\n"
    "  \"rootdir\": \"mocap\",\n"
    "  \"extensions\": [\".bvh\"],\n"
    "  \"steps\": [\n"
    "    {\"op\": \"combine\", \"with\": \"mocap/run.bvh\", \"offset\": \"6\", \"to\": \"four_arms.glb\"},\n"
    "    {\"op\": \"preview\"}\n"
    "  ],\n"
    "  \"output\": \"out/{rig}_{stem}.glb\"\n"
    "}\n";

typedef struct project {
    sn_arena *arena;
    const char *folder;
    int frame_count; /* of every clip, or 0 for each one's own */
    sn_file_list files;
} project;

static bool add_scene(project *p, const char *path, sn_scene *scene, sn_error *err) {
    sn_write_options options = sn_write_defaults();
    return sn_document_encode(p->arena, sn_document_wrap(p->arena, scene), sn_path_join(p->arena, p->folder, path),
                              &options, NULL, &p->files, err);
}

static bool write_project(void *context, sn_error *err) {
    project *p = context;
    sn_scene *mannequin = sample_mannequin(p->arena);
    if (!add_scene(p, "mannequin.fbx", mannequin, err) || !add_scene(p, "mannequin.glb", mannequin, err)) return false;
    if (!add_scene(p, "four_arms.glb", sample_four_armed_mannequin(p->arena), err)) return false;
    for (int i = 0; i < SN_COUNT(CLIPS); i++) {
        int frame_count = p->frame_count ? p->frame_count : CLIPS[i].frame_count;
        if (!add_scene(p, CLIPS[i].path, sample_actor(p->arena, CLIPS[i].motion, FPS, frame_count).scene, err))
            return false;
    }
    SN_PUSH(p->arena, p->files, (sn_file){sn_path_join(p->arena, p->folder, "recipe.json"), sn_bytes_of_text(RECIPE)});
    SN_PUSH(p->arena, p->files,
            (sn_file){sn_path_join(p->arena, p->folder, "four_arms.json"), sn_bytes_of_text(FOUR_ARMS_RECIPE)});
    return sn_files_write(p->arena, p->files.items, p->files.count, err);
}

int main(int argc, char **argv) {
    long frame_count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    bool has_frames = frame_count > 0 && frame_count <= SN_MAX_FRAMES;
    if (argc != 2 + has_frames || argv[1][0] == '-') {
        fputs("usage: make_sample_project FOLDER [FRAMES]\n", stderr);
        return 2;
    }
    project p = {.arena = sn_arena_root(SN_MAX_MEMORY), .folder = argv[1], .frame_count = (int)frame_count};
    sn_error err = {.message = "out of memory"};
    bool written = p.arena && sn_arena_guard(p.arena, write_project, &p, &err);
    if (!written) fprintf(stderr, "make_sample_project: %s\n", err.message);
    if (p.arena) sn_arena_free(p.arena);
    return written ? 0 : 1;
}
