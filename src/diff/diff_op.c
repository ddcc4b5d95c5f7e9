#include "diff/diff_op.h"

#include "base/text.h"

enum { MOST_QUOTED = 5 };

static const sn_option diff_option_list[] = {
    {.name = "newer",
     .type = SN_OPTION_FILE,
     .required = true,
     .positional = true,
     .offset = offsetof(sn_diff_options, newer),
     .unit = "FILE",
     .help = "The later version, in any format."},
    {.name = "tolerance",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_diff_options, millimetres),
     .unit = "mm",
     .initial = "0.1",
     .least = 0.000001,
     .most = 100000,
     .help = "How far a joint or point may move in the world and count as unchanged."},
    {.name = "angle-tolerance",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_diff_options, degrees),
     .unit = "degrees",
     .least = 0.000001,
     .most = 180,
     .help = "Likewise for turning. Unless given, the turn that moves a point 10 cm away by the tolerance."},
    {.name = "check",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_diff_options, check),
     .help = "Fail if there is a visible change."},
};

sn_tolerance sn_diff_tolerance(const sn_diff_options *options) {
    const double lever = 0.1; /* metres */
    double metres = options->millimetres / 1000;
    return (sn_tolerance){metres, isnan(options->degrees) ? metres / lever / SN_RADIANS : options->degrees};
}

static bool require_no_change(sn_step *step, const char *other, sn_error *err) {
    const json_t *changes = json_object_get(step->result, "changes");
    sn_buffer quoted = {.arena = step->arena};
    int count = 0;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        if (json_is_true(json_object_get(change, "visible")) && count++ < MOST_QUOTED)
            sn_buffer_format(&quoted, "%s%s", count > 1 ? "; " : "",
                             json_string_value(json_object_get(change, "text")));
    }
    if (count > MOST_QUOTED) sn_buffer_format(&quoted, "; and %d more changes", count - MOST_QUOTED);
    step->fails_check = count > 0;
    return count == 0 || sn_fail(err, SN_ERR_INPUT, "%s differs from it: %s", other, sn_buffer_text(&quoted));
}

static bool run_diff(sn_step *step, const void *given, sn_error *err) {
    const sn_diff_options *options = given;
    const sn_document *later = step->host->open(step->host->self, options->newer, err);
    return later &&
           sn_diff(step->arena, step->document, later, sn_diff_tolerance(options), step->host, step->result, err) &&
           (!options->check || require_no_change(step, options->newer, err));
}

const sn_op sn_diff_op = {
    .name = "diff",
    .summary = "Say what changed between two files",
    .help = "Compares what a viewer would see, in world space, across formats, units and axes: joints, rest pose, "
            "takes, events, properties, cameras, meshes, skins and materials. It names the joint that causes a change, "
            "and the ones that it carries along. Changes to keys and layers that do not show are listed too.\n"
            "It also takes the arguments that git gives a diff driver.",
    .example = "sinew diff run_old.fbx run.fbx\n"
               "sinew diff hero.fbx hero.glb --tolerance 1 --check",
    .revision = 2,
    .output = SN_OUTPUT_NONE,
    .options = diff_option_list,
    .option_count = SN_COUNT(diff_option_list),
    .options_size = sizeof(sn_diff_options),
    .run = run_diff,
    .describe = sn_diff_describe,
};
