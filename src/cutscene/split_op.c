#include "cutscene/ops.h"

#include "base/path.h"
#include "base/text.h"
#include "cutscene/parts.h"
#include "cutscene/sequence.h"
#include "cutscene/staging.h"

typedef struct options {
    const char *cuts;
    bool rigs;
} options;

static const sn_option option_list[] = {
    {.name = "cuts",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, cuts),
     .help = "An .otio or .edl file that says where the shots lie, in place of the camera switcher."},
    {.name = "copy-rigs",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, rigs),
     .initial = "true",
     .help = "Also write each role's rig once, so that rebuilding needs nothing else."},
};

static void save_scene(sn_step *step, const char *path, sn_scene *scene) {
    SN_PUSH(step->arena, step->parts, (sn_saved_part){path, sn_document_wrap(step->arena, scene)});
}

static bool split_shot(sn_step *step, const sn_shot *shot, sn_shot_manifest *out, sn_error *err) {
    sn_arena *arena = step->arena;
    json_t *stated = sn_json_own(arena, json_object()), *spares = sn_json_own(arena, json_array());
    *out = (sn_shot_manifest){shot->name, .frames = sn_shot_own_frames(shot), .stated = stated};
    for (int i = 0; i < shot->assets.count; i++)
        if (shot->assets.items[i].tag.kind != SN_CAMERA) SN_PUSH(arena, out->tags, shot->assets.items[i].own);
    for (int i = 0; i < shot->assets.count; i++) {
        const sn_tag *tag = &shot->assets.items[i].own;
        const char *name = i == shot->camera        ? "cam"
                           : tag->kind == SN_CAMERA ? sn_text_format(arena, "spare_%s", tag->name)
                                                    : sn_part_name(arena, out->tags, tag);
        if (tag->kind == SN_CAMERA && i != shot->camera) json_array_append_new(spares, sn_json_text(name));
        sn_scene *part = sn_part_of(step, shot, &shot->assets.items[i], *tag, err);
        if (!part) return sn_fail_in(err, "shot %s", shot->name);
        save_scene(step, sn_part_path(arena, step->output, tag->kind, name, shot->name, ".fbx"), part);
    }
    if (json_array_size(spares) > 0) json_object_set(stated, SN_SPARE_CAMERAS_KEY, spares);
    return true;
}

static bool save_rigs(sn_step *step, const sn_sequence *sequence, sn_tag_list roles, sn_error *err) {
    const sn_scene *scene = sequence->document->scene;
    for (int i = 0; i < roles.count; i++) {
        const sn_asset *member = &sequence->cast.items[sn_find_role(sequence->cast, false, roles.items[i].role)];
        sn_staging stage = sn_staging_like(step->arena, scene, step->notes);
        if (!sn_staging_dress(&stage, sn_staging_join(&stage, member->tag), scene, member, err)) return false;
        const char *name =
            sn_text_format(step->arena, SN_RIG_FOLDER "/%s.fbx", sn_as_file_word(step->arena, member->tag.role));
        save_scene(step, sn_path_join(step->arena, step->output, name), stage.scene);
    }
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    if (!sn_sequence_open(step, o->cuts, &sequence, err)) return false;
    sn_summarize_sequence(step, &sequence);
    if (!step->output) return true;
    sn_manifest manifest = {sequence.campaign, sequence.name};
    for (int i = 0; i < sequence.shots.count; i++) {
        sn_shot_manifest shot;
        if (!step->host->progress(step->host->self, (double)i / sequence.shots.count, err) ||
            !split_shot(step, &sequence.shots.items[i], &shot, err))
            return false;
        SN_PUSH(step->arena, manifest.shots, shot);
    }
    sn_manifest_save(step, &manifest, step->output, false);
    return !o->rigs || save_rigs(step, &sequence, sn_manifest_cast(step->arena, &manifest), err);
}

const sn_op sn_cutscene_split_op = {
    .name = "cutscene split",
    .summary = "Split a sequence into a small file for each asset in each shot",
    .help = "Writes characters/<rig>_<shot>.fbx and cameras/cam_<shot>.fbx, likewise for props, vehicles and weapons, "
            "and the manifests. Each file has no mesh, and starts at frame 0.\n"
            "The cuts come from the camera switcher, so another program may have edited the sequence. Cameras that no "
            "cut uses are listed.",
    .example = "sinew cutscene split duel.fbx -o parts\n"
               "sinew cutscene split duel.fbx --cuts duel.edl -o parts",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .saves_parts = "The folder to write into.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_shots,
};
