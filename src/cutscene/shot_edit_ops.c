/* Edits of which shots a sequence has, in what order and how long. */
#include "cutscene/ops.h"

#include "base/text.h"
#include "cutscene/layout.h"

#include <string.h>

typedef struct options {
    const char *shot, *before, *after, *from;
    sn_text_list shots;
    sn_range range;
} options;

#define SHOT_OPTION                                                                                                    \
    {                                                                                                                  \
        .name = "shot", .type = SN_OPTION_TEXT, .offset = offsetof(options, shot), .unit = "NUMBER", .required = true, \
        .help = "The shot."                                                                                            \
    }
#define SHOTS_OPTION                                                                                                   \
    {                                                                                                                  \
        .name = "shot", .type = SN_OPTION_TEXTS, .offset = offsetof(options, shots), .unit = "NUMBER",                 \
        .required = true, .help = "A shot. Repeat it, or put commas between several."                                  \
    }
#define BEFORE_OPTION                                                                                                  \
    {                                                                                                                  \
        .name = "before", .type = SN_OPTION_TEXT, .offset = offsetof(options, before), .unit = "NUMBER",               \
        .help = "The shot that they go before."                                                                        \
    }
#define AFTER_OPTION                                                                                                   \
    {                                                                                                                  \
        .name = "after", .type = SN_OPTION_TEXT, .offset = offsetof(options, after), .unit = "NUMBER",                 \
        .help = "The shot that they go after."                                                                         \
    }

static sn_text_list split_at_commas(sn_arena *arena, sn_text_list texts) {
    sn_text_list words = {0};
    for (int i = 0; i < texts.count; i++)
        for (const char *at = texts.items[i]; *at; at += strspn(at, ", ")) {
            size_t length = strcspn(at, ",");
            if (length > 0) SN_PUSH(arena, words, sn_text_copy(arena, at, length));
            at += length;
        }
    return words;
}

/* Takes the named shots out of the sequence's list, and gives them in the order of the names. */
static bool take_out(sn_step *step, sn_sequence *sequence, sn_text_list texts, sn_shot_list *taken, sn_error *err) {
    sn_text_list names = split_at_commas(step->arena, texts);
    bool *is_taken = SN_ARRAY(step->arena, bool, sequence->shots.count);
    for (int i = 0; i < names.count; i++) {
        int place = sn_sequence_find_shot(step->arena, sequence, names.items[i], err);
        if (place == SN_NONE) return false;
        if (is_taken[place]) return sn_fail(err, SN_ERR_USAGE, "shot %s is named twice", names.items[i]);
        is_taken[place] = true;
        SN_PUSH(step->arena, *taken, sequence->shots.items[place]);
    }
    int kept = 0;
    for (int i = 0; i < sequence->shots.count; i++)
        if (!is_taken[i]) sequence->shots.items[kept++] = sequence->shots.items[i];
    sequence->shots.count = kept;
    return true;
}

static bool put_in(sn_step *step, const options *o, sn_sequence *sequence, sn_shot_list added, int usual_place,
                   sn_error *err) {
    const char *neighbour = o->before ? o->before : o->after;
    if (o->before && o->after) return sn_fail(err, SN_ERR_USAGE, "give --before or --after, not both");
    for (int i = 0; neighbour && i < added.count; i++)
        if (sn_text_equal(added.items[i].name, neighbour))
            return sn_fail(err, SN_ERR_USAGE, "shot %s cannot go next to itself", neighbour);
    int place = neighbour ? sn_sequence_find_shot(step->arena, sequence, neighbour, err) : usual_place;
    if (place == SN_NONE) return false;
    place += o->after != NULL;
    sn_shot_list shots = {0};
    for (int i = 0; i <= sequence->shots.count; i++) {
        for (int k = 0; i == place && k < added.count; k++)
            SN_PUSH(step->arena, shots, added.items[k]);
        if (i < sequence->shots.count) SN_PUSH(step->arena, shots, sequence->shots.items[i]);
    }
    return sn_sequence_lay_out(step, sequence, shots, err);
}

static bool run_trim(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    if (!sn_sequence_open(step, NULL, &sequence, err)) return false;
    int place = sn_sequence_find_shot(step->arena, &sequence, o->shot, err);
    if (place == SN_NONE) return false;
    sn_shot *shot = &sequence.shots.items[place];
    sn_rate rate = step->document->scene->rate;
    sn_span own = sn_span_of_frames(rate, sn_shot_own_frames(shot)), kept;
    if (!sn_range_resolve(&o->range, &(sn_take){shot->name, 0, own.start, own.stop}, rate, true, &kept, err))
        return false;
    sn_frame_range frames = {llround(sn_ticks_to_frames(rate, kept.start)),
                             llround(sn_ticks_to_frames(rate, kept.stop))};
    return sn_shot_trim(shot, frames, err) && sn_sequence_lay_out(step, &sequence, sequence.shots, err);
}

static bool run_reorder(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    sn_shot_list moved = {0};
    return sn_sequence_open(step, NULL, &sequence, err) && take_out(step, &sequence, o->shots, &moved, err) &&
           put_in(step, o, &sequence, moved, 0, err);
}

static bool run_remove(sn_step *step, const void *given, sn_error *err) {
    sn_sequence sequence;
    sn_shot_list dropped = {0};
    return sn_sequence_open(step, NULL, &sequence, err) &&
           take_out(step, &sequence, ((const options *)given)->shots, &dropped, err) &&
           sn_sequence_lay_out(step, &sequence, sequence.shots, err);
}

static bool run_insert(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    sn_manifest manifest;
    if (!sn_sequence_open(step, NULL, &sequence, err)) return false;
    if (!sn_manifest_read(step, o->from, &manifest, err)) return sn_fail_in(err, "%s", o->from);
    sn_text_list names = split_at_commas(step->arena, o->shots);
    sn_shot_list added = {0};
    sn_map seen = {0};
    for (int i = 0; i < names.count; i++) {
        const sn_shot_manifest *stated = sn_manifest_shot(&manifest, names.items[i]);
        if (!stated) return sn_fail(err, SN_ERR_INPUT, "%s has no shot %s", o->from, names.items[i]);
        if (sn_sequence_find_shot(step->arena, &sequence, stated->name, err) != SN_NONE ||
            sn_map_get_text(&seen, stated->name) != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "it has shot %s already; drop that first", stated->name);
        sn_map_put_text(step->arena, &seen, stated->name, i);
        sn_shot shot;
        if (!sn_shot_open(step, stated, &step->document->scene->space, &shot, err)) return false;
        sn_shot_note_strays(step, &shot);
        SN_PUSH(step->arena, added, shot);
    }
    return put_in(step, o, &sequence, added, sequence.shots.count, err);
}

static const sn_option trim_options[] = {
    SHOT_OPTION,
    {.name = "range",
     .type = SN_OPTION_RANGE,
     .offset = offsetof(options, range),
     .required = true,
     .help = "The frames to keep, by the shot's own numbers."},
};

const sn_op sn_cutscene_trim_op = {
    .name = "cutscene trim",
    .summary = "Shorten a shot of a sequence",
    .help = "The later shots close up. To lengthen a shot, stitch again with a cut list.",
    .example = "sinew cutscene trim duel.fbx --shot 1010 --range start+5..150 -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = trim_options,
    .option_count = SN_COUNT(trim_options),
    .options_size = sizeof(options),
    .run = run_trim,
    .describe = sn_describe_shots,
};

static const sn_option reorder_options[] = {SHOTS_OPTION, BEFORE_OPTION, AFTER_OPTION};

const sn_op sn_cutscene_reorder_op = {
    .name = "cutscene reorder",
    .summary = "Move shots within a sequence",
    .help = "The named shots go, in that order, next to another shot, or else to the start.",
    .example = "sinew cutscene reorder duel.fbx --shot 1015 --after 1020 -o duel.fbx\n"
               "sinew cutscene reorder duel.fbx --shot 1100,1020,1015,1010 -o backwards.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = reorder_options,
    .option_count = SN_COUNT(reorder_options),
    .options_size = sizeof(options),
    .run = run_reorder,
    .describe = sn_describe_shots,
};

static const sn_option insert_options[] = {
    {.name = "from",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, from),
     .unit = SN_MANIFEST_WORD,
     .required = true,
     .help = "The manifest of the scene that has the shots."},
    SHOTS_OPTION,
    BEFORE_OPTION,
    AFTER_OPTION,
};

const sn_op sn_cutscene_insert_op = {
    .name = "cutscene insert",
    .summary = "Add shots to a sequence",
    .help = "They go next to another shot, or else to the end. A role that is new joins the sequence, hidden in the "
            "other shots.",
    .example = "sinew cutscene insert duel.fbx --from scene_data/duel.json --shot 1017 --after 1015 -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = insert_options,
    .option_count = SN_COUNT(insert_options),
    .options_size = sizeof(options),
    .run = run_insert,
    .describe = sn_describe_shots,
};

static const sn_option remove_options[] = {SHOTS_OPTION};

const sn_op sn_cutscene_remove_op = {
    .name = "cutscene remove",
    .summary = "Take shots out of a sequence",
    .help = "The later shots close up. The cameras stay in the file, and are listed as unused.",
    .example = "sinew cutscene remove duel.fbx --shot 1015 -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = remove_options,
    .option_count = SN_COUNT(remove_options),
    .options_size = sizeof(options),
    .run = run_remove,
    .describe = sn_describe_shots,
};
