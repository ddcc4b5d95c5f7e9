#include "motion/quality/quality.h"

#include "base/text.h"
#include "op/take_choice.h"

enum { MOST_LISTED = 8 };

typedef struct options {
    sn_quality_options quality;
    sn_text_list takes;
} options;

static const sn_option option_list[] = {SN_TAKE_OPTION(options, takes), SN_QUALITY_OPTIONS};

/* Flags that gate go to `failures`. */
static json_t *judge(sn_step *step, const sn_take_quality *take, const sn_limits *limits, sn_text_list *failures) {
    json_t *flags = sn_json_own(step->arena, json_array());
    for (int check = 0; check < SN_MEASURE_COUNT; check++) {
        if (!sn_measure_is_flagged(take, limits, check)) continue;
        json_array_append_new(flags, json_string(sn_checks[check].name));
        const char *words = sn_text_format(step->arena, "take \"%s\": %s", take->name,
                                           sn_measure_in_words(step->arena, &take->measures[check], check));
        if (limits->gates[check])
            SN_PUSH(step->arena, *failures, words);
        else if (step->output)
            sn_notes_add(step->notes, SN_NOTE_WARNING, "%s", words);
    }
    return flags;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_limits limits;
    sn_clip_quality clip;
    if (!sn_limits_of(step->arena, &o->quality, SN_MEASURE_COUNT, &limits, err) ||
        !sn_step_measure(step, &o->quality, o->takes, &clip, err))
        return false;
    if (clip.takes.count == 0) return sn_fail(err, SN_ERR_INPUT, "it holds no animation to measure");
    if (clip.why_no_body) sn_notes_add(step->notes, SN_NOTE_WARNING, "no feet are measured: %s", clip.why_no_body);
    if (clip.size != 1)
        sn_notes_add(step->notes, SN_NOTE_INFO, "the body is of no ordinary size; it is measured as if it were");

    sn_text_list failures = {0};
    json_t *takes = json_array();
    json_object_set_new(step->result, "size", sn_json_number(clip.size));
    json_object_set_new(step->result, "takes", takes);
    for (int i = 0; i < clip.takes.count; i++) {
        json_t *entry = json_object();
        json_array_append_new(takes, entry);
        sn_take_quality_to_json(&clip.takes.items[i], entry);
        json_object_set(entry, "flags", judge(step, &clip.takes.items[i], &limits, &failures));
    }
    step->fails_check = failures.count > 0;
    if (step->fails_check)
        return sn_fail(err, SN_ERR_INPUT, "past its limits: %s",
                       sn_text_join(step->arena, failures.items, failures.count, MOST_LISTED));
    sn_buffer text = {.arena = step->arena};
    sn_json_write(&text, step->result, true);
    step->product = sn_buffer_bytes(&text);
    return true;
}

static void describe_take(const json_t *take, sn_buffer *out) {
    const json_t *flags = json_object_get(take, "flags");
    sn_buffer_format(out, "%s: %lld frames%s\n",
                     sn_text_printable(out->arena, json_string_value(json_object_get(take, "take"))),
                     (long long)json_integer_value(json_object_get(take, "frames")),
                     json_is_true(json_object_get(take, "in_place")) ? ", in place" : "");
    size_t flags_seen = 0;
    for (int check = 0; check < SN_MEASURE_COUNT; check++) {
        const json_t *entry = json_object_get(take, sn_checks[check].name);
        if (json_is_null(entry)) continue;
        sn_measure measure = {json_number_value(json_object_get(entry, "value")),
                              json_string_value(json_object_get(entry, "joint")),
                              json_number_value(json_object_get(entry, "frame"))};
        bool is_flagged = sn_text_equal(json_string_value(json_array_get(flags, flags_seen)), sn_checks[check].name);
        flags_seen += is_flagged;
        sn_buffer_format(out, "%s %s\n", is_flagged ? "!" : " ", sn_measure_in_words(out->arena, &measure, check));
    }
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes");
    for (size_t i = 0; i < json_array_size(takes); i++)
        describe_take(json_array_get(takes, i), out);
}

const sn_op sn_quality_op = {
    .name = "quality",
    .summary = "Measure a clip's foot slide, ground penetration, pops, Euler flips and loop seam",
    .help = "Gives each take's measures with the joint and frame of the worst place, and marks with ! those past their "
            "limits. Only a limit that you set, or --fail-on, makes it fail; in a recipe that keeps the clip from "
            "being written.\n"
            "`sinew audit` ranks a whole folder by the same measures.",
    .example = "sinew quality walk.fbx\nsinew quality clips.fbx --take 'Run*' --loop '*' --max-seam 5",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .product_suffix = ".quality.json",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
