#include "cutscene/ops.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/unique.h"
#include "cutscene/layout.h"

#include <assert.h>
#include <string.h>

typedef struct options {
    int start;
    const char *cuts;
} options;

static const sn_option option_list[] = {
    {.name = "start",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, start),
     .initial = "101",
     .unit = "frame",
     .least = 0,
     .most = SN_LAST_FRAME - SN_MAX_FRAMES,
     .help = "Where the first shot starts."},
    {.name = "cuts",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, cuts),
     .help = "An .otio or .edl file that gives the shots' order and frames, in place of the manifests."},
};

/* A sequence calls a shot that it uses again `1010_2`, and so does its cut list. */
static const sn_shot_manifest *shot_of_cut(sn_arena *arena, const sn_manifest *manifest, const char *name) {
    const sn_shot_manifest *shot = sn_manifest_shot(manifest, name);
    const char *mark = strrchr(name, '_');
    if (shot || !mark || !mark[1] || mark[1 + strspn(mark + 1, "0123456789")]) return shot;
    return sn_manifest_shot(manifest, sn_text_copy(arena, name, (size_t)(mark - name)));
}

/* An EDL states no rate, so the first shot's file has to. */
static bool follow_cut_list(sn_step *step, const char *path, sn_manifest *manifest, sn_error *err) {
    const sn_document *first = step->host->open(step->host->self, manifest->shots.items[0].file, err);
    sn_cut_list list;
    if (!first) return sn_fail_in(err, "shot %s", manifest->shots.items[0].name);
    if (!sn_read_cut_list(step, path, first->scene->rate, &list, err)) return false;
    sn_warn_of_gaps(step, path, &list);
    const sn_manifest stated = *manifest;
    manifest->shots.count = 0;
    SN_UNSHARE(step->arena, manifest->shots);
    for (int i = 0; i < list.cuts.count; i++) {
        const sn_listed_cut *cut = &list.cuts.items[i];
        const sn_shot_manifest *shot = shot_of_cut(step->arena, &stated, cut->shot);
        if (!shot) return sn_fail(err, SN_ERR_INPUT, "%s: the scene has no shot %s", path, cut->shot);
        if (cut->camera && !sn_text_equal(cut->camera, sn_text_format(step->arena, SN_CAMERA_PREFIX "%s", shot->name)))
            sn_notes_add(step->notes, SN_NOTE_WARNING,
                         "%s: shot %s is seen through its own camera again, and not \"%s\"", path, cut->shot,
                         cut->camera);
        SN_PUSH(step->arena, manifest->shots, *shot);
        SN_LAST(manifest->shots)->frames = cut->source;
    }
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_manifest manifest;
    if (!sn_manifest_read(step, step->input, &manifest, err) ||
        (o->cuts && !follow_cut_list(step, o->cuts, &manifest, err)))
        return false;
    sn_shot_list shots = {0};
    sn_names_in_use names = {step->arena};
    for (int i = 0; i < manifest.shots.count; i++) {
        sn_shot shot;
        const sn_space *space = i > 0 ? &shots.items[0].footage.scene->space : NULL;
        if (!step->host->progress(step->host->self, 0.8 * i / manifest.shots.count, err) ||
            !sn_shot_open(step, &manifest.shots.items[i], space, &shot, err))
            return false;
        sn_shot_note_strays(step, &shot);
        shot.name = sn_claim_name(&names, shot.name);
        SN_PUSH(step->arena, shots, shot);
    }
    assert(shots.count > 0);
    sn_sequence sequence = sn_sequence_like(step->arena, shots.items[0].footage.scene, &manifest, o->start);
    return sn_sequence_lay_out(step, &sequence, shots, err);
}

const sn_op sn_cutscene_stitch_op = {
    .name = "cutscene stitch",
    .summary = "Join a scene's shots into one sequence",
    .help = "Gives one file with every role once and every camera, the shots back to back, and the cuts on the camera "
            "switcher. Nothing interpolates across a cut, and a role is hidden in the shots that lack it.\n"
            "The file remembers each shot's own namespaces and frame numbers for `sinew cutscene split`.",
    .example = "sinew cutscene stitch scene_data/duel.json -o duel.fbx\n"
               "sinew cutscene stitch scene_data/duel.json --cuts duel_v2.otio --start 0 -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .own_input = SN_MANIFEST_WORD,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_shots,
};
