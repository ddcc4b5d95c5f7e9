#include "cutscene/ops.h"

#include "base/text.h"
#include "cutscene/likeness.h"
#include "cutscene/parts.h"
#include "cutscene/restage.h"
#include "cutscene/staging.h"
#include "cutscene/vendor.h"
#include "motion/retarget/ops.h"
#include "op/options.h"

typedef struct options {
    sn_vendor_hints hints;
    sn_text_list rigs;
} options;

#define KIND_OPTION(word, kind, help_text)                                                                             \
    {                                                                                                                  \
        .name = (word), .type = SN_OPTION_TEXTS, .offset = offsetof(options, hints.kinds[kind]), .unit = "ROLE",       \
        .help = (help_text)                                                                                            \
    }

static const sn_option option_list[] = {
    SN_GAME_RIGS_OPTION(options, rigs),
    {.name = "campaign",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, hints.campaign),
     .unit = "NAME",
     .help = "For the manifests."},
    {.name = "scene",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, hints.scene),
     .unit = "NAME",
     .help = "In place of the folder's name."},
    {.name = "role",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, hints.roles),
     .unit = "NAMESPACE=ROLE",
     .help = "The role that a namespace plays, in place of its name without _rig. Both may hold a *."},
    KIND_OPTION("character", SN_CHARACTER, "A role that is a character although it has no joints."),
    KIND_OPTION("vehicle", SN_VEHICLE, "A role that is a vehicle. It may be a pattern, as may the others."),
    KIND_OPTION("weapon", SN_WEAPON, "A role that is a weapon."),
    KIND_OPTION("prop", SN_PROP, "A role that is a rigid object although it has joints."),
};

/* Retargeting scales a path about the origin, so the character is put back on the actor's mark. */
static bool retarget(sn_step *step, const sn_shot *shot, const sn_asset *asset, sn_performance *it, sn_error *err) {
    sn_arena *arena = step->arena;
    sn_staging alone;
    if (!sn_staging_alone(arena, shot, asset, asset->tag, shot->frames.first, step->notes, &alone, err)) return false;
    sn_step inner = {arena, step->host, step->notes, sn_document_wrap(arena, alone.scene),
                     sn_json_own(arena, json_object())};
    if (!sn_run_op(&inner, &sn_retarget_op, sn_json_own(arena, json_pack("{so}", "to", sn_json_text(it->rig))), err))
        return false;
    sn_scene *scene = inner.document->scene;
    sn_asset whole = sn_whole_asset(arena, scene, &it->tag);
    sn_ticks start = scene->takes.items[0].start;
    sn_vec3 by = sn_v3_sub(sn_asset_middle(alone.scene, alone.scene->takes.items, alone.cast.items, start),
                           sn_asset_middle(scene, scene->takes.items, &whole, start));
    sn_notes_add(step->notes, SN_NOTE_INFO, "\"%s\" has another skeleton than %s, so it is retargeted", it->tag.role,
                 it->rig);
    return sn_move_asset(scene, scene->takes.items, &whole, start, 0, by, err) &&
           sn_shot_of_part(step, inner.document, shot->name, &it->tag, &shot->footage.scene->space, &it->shot, err);
}

static bool put_on_rig(sn_step *step, const sn_shot *shot, const sn_asset *asset, sn_performance *it, sn_error *err) {
    sn_asset whole;
    const sn_scene *rig = sn_open_game_rig(step, it->rig, &it->tag, &shot->footage.scene->space, &whole, err);
    if (!rig) return false;
    if (!sn_has_same_bones(step->arena, &(sn_cast_pair){shot->footage.scene, rig, asset, &whole}))
        return retarget(step, shot, asset, it, err);
    sn_scene *part = sn_part_of(step, shot, asset, asset->tag, err);
    return part &&
           sn_shot_of_part(step, sn_document_wrap(step->arena, part), shot->name, &it->tag, NULL, &it->shot, err);
}

static bool ingest_shot(sn_step *step, const sn_shot *shot, sn_text_list rigs, sn_error *err) {
    sn_performances performances = {0};
    for (const sn_asset *asset = shot->assets.items; asset <= SN_LAST(shot->assets); asset++) {
        if (asset->tag.kind == SN_CAMERA || rigs.count == 0) continue;
        sn_performance it = {asset->own, .rig = sn_find_game_rig(step->arena, rigs, &asset->tag)};
        if (!it.rig) {
            sn_notes_add(step->notes, SN_NOTE_WARNING, "no rig is named after \"%s\", so it stays as it came",
                         it.tag.role);
            continue;
        }
        if (!put_on_rig(step, shot, asset, &it, err)) return sn_fail_in(err, "\"%s\"", it.tag.role);
        SN_PUSH(step->arena, performances, it);
    }
    const sn_document *made = performances.count > 0 ? sn_restage(step, shot, true, performances, shot->frames, err)
                                                     : step->host->open(step->host->self, shot->document->path, err);
    if (made)
        SN_PUSH(step->arena, step->parts,
                (sn_saved_part){sn_shot_file_in(step->arena, step->output, shot->name), made});
    return made != NULL;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_manifest manifest;
    sn_text_list rigs = {0};
    if (!step->output) return sn_fail(err, SN_ERR_USAGE, "it needs a folder to write into");
    bool is_known = sn_text_ends_with_folded(step->input, ".json");
    if (!(is_known ? sn_manifest_read(step, step->input, &manifest, err)
                   : sn_survey_vendor(step, step->input, &o->hints, &manifest, err)) ||
        !sn_list_game_rigs(step, o->rigs, &rigs, err))
        return false;
    sn_rate rate = {0};
    for (int i = 0; i < manifest.shots.count; i++) {
        sn_shot shot;
        if (!step->host->progress(step->host->self, 0.5 + 0.5 * i / manifest.shots.count, err) ||
            !sn_shot_open(step, &manifest.shots.items[i], NULL, &shot, err))
            return false;
        if (i == 0) rate = shot.footage.scene->rate;
        if (!sn_shot_check_rate(&shot, rate, err)) return false;
        if (!ingest_shot(step, &shot, rigs, err)) return sn_fail_in(err, "shot %s", shot.name);
        sn_summarize_shot(step->result, &shot);
    }
    sn_manifest_save(step, &manifest, step->output, false);
    return true;
}

const sn_op sn_cutscene_ingest_op = {
    .name = "cutscene ingest",
    .summary = "Turn a vendor's folder of shots into a scene on the game's rigs",
    .help =
        "Each FBX file is a shot, and each namespace or skeleton in it a role. A role whose skeleton is its rig's "
        "goes over as it is, and any other is retargeted. Cameras, sets and roles without a rig stay as they came.\n"
        "In place of the folder it takes a scene's manifest, to put that scene on other rigs.",
    .example = "sinew cutscene ingest vendor/duel --rigs rigs --campaign courtyard -o scenes/duel\n"
               "sinew cutscene ingest vendor/duel --role Actor1=hero --weapon 'sword*' -o scenes/duel",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .own_input = "FOLDER",
    .saves_parts = "The scene's folder.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_shots,
};
