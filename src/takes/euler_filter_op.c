#include "takes/ops.h"

#include "formats/document.h"
#include "takes/each_take.h"
#include "takes/euler_filter.h"
#include "takes/summary.h"

typedef struct options {
    sn_text_list takes;
    bool all_keys;
} options;

static const sn_option option_list[] = {
    SN_TAKE_OPTION(options, takes),
    {.name = "all-keys",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, all_keys),
     .help = "Take the short way between keys that lie far apart too, which removes spins that were keyed by hand."},
};

static bool filter(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    (void)err;
    sn_euler_repairs repairs = sn_take_filter_euler(step->document->scene, take, ((const options *)given)->all_keys);
    json_object_set_new(findings, "jumps", json_integer(repairs.all.count));
    if (repairs.skipped > 0)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "take \"%s\": rotations that a layer blends angle by angle are left alone (%d); `sinew bake` "
                     "merges and filters them",
                     take->name, repairs.skipped);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    return sn_edit_takes(step, ((const options *)given)->takes, filter, given, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_describe_take_columns(result, &(sn_take_column){"jumps", "jumps removed"}, 1, out);
}

const sn_op sn_euler_filter_op = {
    .name = "euler-filter",
    .summary = "Take flips and wraps out of rotation curves",
    .help = "Where angles jump from 179 to -179, or flip to their other form, the joint spins between two frames. This "
            "restates the angles so that they run on. Every key keeps its pose, and curves without a jump are not "
            "touched.",
    .example = "sinew euler-filter mocap.fbx -o mocap.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
