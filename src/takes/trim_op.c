#include "takes/ops.h"

#include "formats/document.h"
#include "takes/each_take.h"
#include "takes/summary.h"
#include "takes/timing.h"

typedef struct options {
    sn_range range;
    sn_text_list takes;
    bool extend;
} options;

static const sn_option option_list[] = {
    {.name = "range",
     .type = SN_OPTION_RANGE,
     .offset = offsetof(options, range),
     .required = true,
     .help = "What to keep, with both of its ends: 10..40, 0.5s..2s or start+5..end-5."},
    SN_TAKE_OPTION(options, takes),
    {.name = "extend",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, extend),
     .help = "Let the range reach outside the take."},
};

static bool trim(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_span span;
    if (!sn_range_resolve(&o->range, take, scene->rate, o->extend, &span, err)) return false;
    int event_count = sn_take_event_count(take);
    sn_take_trim(scene->arena, take, span);
    json_object_set_new(findings, "events_removed", json_integer(event_count - sn_take_event_count(take)));
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    return sn_edit_takes(step, ((const options *)given)->takes, trim, given, err);
}

const sn_op sn_trim_op = {
    .name = "trim",
    .summary = "Cut takes down to a range of frames",
    .help = "Nothing is baked: layers stay, and every curve keeps its shape within the range. Events outside it are "
            "removed. Frames keep their numbers; `sinew shift` changes those.",
    .example = "sinew trim walk.fbx --range 10..40 -o cycle.fbx\n"
               "sinew trim shoot.fbx --take 'Run*' --range start+1s..end-1s -o shoot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
