#include "takes/ops.h"

#include "formats/document.h"
#include "takes/bake.h"
#include "takes/each_take.h"
#include "takes/summary.h"

typedef struct options {
    sn_text_list takes;
} options;

static const sn_option option_list[] = {SN_TAKE_OPTION(options, takes)};

static bool bake(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    (void)given;
    (void)findings;
    sn_scene *scene = step->document->scene;
    return sn_take_bake(scene, take, scene->rate, step->notes, err);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    return sn_edit_takes(step, ((const options *)given)->takes, bake, given, err);
}

const sn_op sn_bake_op = {
    .name = "bake",
    .summary = "Plot takes: one layer, with a key on every frame",
    .help =
        "Layers, tangents and cycles become plain keys, with continuous angles. Each take ends on the nearest whole "
        "frame. Pivots and joint orientations stay as they are. Constraints are not solved.",
    .example = "sinew bake layered.fbx -o plotted.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
