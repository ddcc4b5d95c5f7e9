/* A sequence's cuts, out to an editor and back. */
#include "cutscene/ops.h"

#include "base/unique.h"
#include "cutscene/layout.h"
#include "math/timecode.h"

typedef struct options {
    const char *cuts;
    bool drop_frame;
} options;

static bool run_cuts(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    if (!sn_sequence_open(step, NULL, &sequence, err)) return false;
    sn_summarize_sequence(step, &sequence);
    if (!step->output) return true;
    sn_rate rate = step->document->scene->rate;
    sn_cut_list list = {sequence.name, rate, o->drop_frame && sn_rate_can_drop(rate)};
    for (const sn_shot *shot = sequence.shots.items; shot <= SN_LAST(sequence.shots); shot++)
        SN_PUSH(step->arena, list.cuts,
                (sn_listed_cut){shot->name, shot->assets.items[shot->camera].tag.name, sn_shot_own_frames(shot),
                                shot->frames});
    sn_buffer text = {.arena = step->arena};
    if (!sn_cut_list_write(&list, step->output, &text, step->notes, err)) return false;
    SN_PUSH(step->arena, step->parts, (sn_saved_part){step->output, NULL, sn_buffer_bytes(&text)});
    return true;
}

static bool conform_shot(sn_step *step, const sn_sequence *sequence, const sn_listed_cut *cut, sn_shot *out,
                         sn_error *err) {
    int place = sn_sequence_find_shot(step->arena, sequence, cut->shot, err);
    if (place == SN_NONE) return false;
    *out = sequence->shots.items[place];
    int camera = cut->camera ? sn_find_role(sequence->cast, true, cut->camera) : SN_NONE;
    if (cut->camera && camera == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "shot %s: the sequence has no camera \"%s\"", cut->shot, cut->camera);
    if (cut->camera) sn_sequence_set_camera(step->arena, sequence, out, camera);
    return sn_shot_trim(out, cut->source, err);
}

static bool run_conform(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    sn_cut_list list;
    if (!sn_sequence_open(step, NULL, &sequence, err) ||
        !sn_read_cut_list(step, o->cuts, step->document->scene->rate, &list, err))
        return false;
    sn_warn_of_gaps(step, o->cuts, &list);
    sn_shot_list shots = {0};
    sn_names_in_use names = {step->arena};
    for (int i = 0; i < list.cuts.count; i++) {
        const sn_listed_cut *cut = &list.cuts.items[i];
        sn_shot shot;
        if (!conform_shot(step, &sequence, cut, &shot, err)) return false;
        shot.name = sn_claim_name(&names, shot.name);
        SN_PUSH(step->arena, shots, shot);
    }
    return sn_sequence_lay_out(step, &sequence, shots, err);
}

static const sn_option cuts_options[] = {
    {.name = "drop-frame",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, drop_frame),
     .initial = "true",
     .help = "Use drop-frame timecode at 29.97 and 59.94 fps."},
};

const sn_op sn_cutscene_cuts_op = {
    .name = "cutscene cuts",
    .summary = "Show a sequence's cuts, or write them for an editor",
    .help = "Each clip of the list is a shot: its source frames are the shot's own, and its record frames the "
            "sequence's.",
    .example = "sinew cutscene cuts duel.fbx\n"
               "sinew cutscene cuts duel.fbx -o duel.otio",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .saves_parts = "The cut list to write: OpenTimelineIO (.otio) or a CMX 3600 EDL (.edl).",
    .options = cuts_options,
    .option_count = SN_COUNT(cuts_options),
    .options_size = sizeof(options),
    .run = run_cuts,
    .describe = sn_describe_shots,
};

static const sn_option conform_options[] = {
    {.name = "cuts",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, cuts),
     .required = true,
     .help = "The editor's .otio or .edl file."},
};

const sn_op sn_cutscene_conform_op = {
    .name = "cutscene conform",
    .summary = "Cut a sequence as an editor's cut list says",
    .help = "Shots are trimmed, reordered, repeated and dropped to match. A list that needs frames which the sequence "
            "lacks goes to `sinew cutscene stitch --cuts` instead.",
    .example = "sinew cutscene conform duel.fbx --cuts duel_v2.edl -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = conform_options,
    .option_count = SN_COUNT(conform_options),
    .options_size = sizeof(options),
    .run = run_conform,
    .describe = sn_describe_shots,
};
