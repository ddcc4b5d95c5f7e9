#include "motion/secondary/ops.h"

#include "base/path.h"
#include "formats/document.h"
#include "motion/cleanup/findings.h"
#include "motion/secondary/baking.h"
#include "takes/each_take.h"
#include "takes/summary.h"

typedef struct plan {
    sn_strand_list strands;
    const char *layer;
} plan;

static bool read_beside(sn_step *step, sn_secondary_settings *out, sn_error *err) {
    const char *path = step->document->path;
    *out = (sn_secondary_settings){0};
    return !path ||
           sn_secondary_read(step, sn_path_with_suffix(step->arena, path, SN_SECONDARY_SUFFIX), false, out, err);
}

static bool bake_take(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const plan *p = given;
    sn_secondary_report report;
    if (!sn_bake_secondary(step->document->scene, take, p->strands, p->layer, &report, err)) return false;
    sn_report_number(findings, "nodes_keyed", report.joints);
    sn_report_number(findings, "restarts", report.restarts);
    sn_report_millimetres(findings, "moved_mm", report.farthest);
    return true;
}

static bool run(sn_step *step, const void *options, sn_error *err) {
    const sn_secondary_options *o = options;
    const sn_scene *scene = step->document->scene;
    int saved_count = SN_MAX(o->files.count, 1);
    sn_secondary_settings given = {0}, *saved = SN_ARRAY(step->arena, sn_secondary_settings, saved_count);
    if (!sn_secondary_lay_over(step->arena, o, &given, err)) return false;
    if (o->files.count == 0 && !read_beside(step, saved, err)) return false;
    for (int i = 0; i < o->files.count; i++)
        if (!sn_secondary_read(step, o->files.items[i], true, &saved[i], err)) return false;
    if (o->files.count + saved->parts.count + given.parts.count == 0)
        return sn_fail(err, SN_ERR_USAGE, "say what moves, with --chain, --bounce or --settings");
    sn_dressing dressing;
    if (!sn_dress(step, scene, saved, saved_count, &given, &dressing, err)) return false;
    if (dressing.part_count == 0) sn_notes_add(step->notes, SN_NOTE_WARNING, "the settings fit no character here");
    plan p = {sn_find_strands(step->arena, scene, &dressing), o->layer};
    return sn_edit_takes(step, o->takes, bake_take, &p, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {
        {"nodes_keyed", "nodes keyed"}, {"restarts", "cuts and jumps"}, {"moved_mm", "moved mm", 1}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_secondary_op = {
    .name = "secondary",
    .summary = "Make hair, cloth and gear swing and bounce with the body",
    .help = "Springs follow the animation of every character that has the joints, and their motion is baked to a "
            "layer. They start settled, and settle anew at each camera cut and wherever a character jumps to another "
            "place.",
    .example = "sinew secondary run.fbx --chain Ponytail --collider Head=0.11 -o run_hair.fbx\n"
               "sinew secondary shot.fbx --settings hero" SN_SECONDARY_SUFFIX " -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = sn_secondary_option_list,
    .option_count = SN_SECONDARY_OPTION_COUNT,
    .options_size = sizeof(sn_secondary_options),
    .run = run,
    .describe = describe,
};

static bool save_settings(sn_step *step, const void *options, sn_error *err) {
    sn_secondary_settings settings;
    if (!read_beside(step, &settings, err) || !sn_secondary_lay_over(step->arena, options, &settings, err))
        return false;
    /* The rig's own file need not be in the namespace that it has in shots. */
    sn_secondary_settings anywhere = settings;
    anywhere.space = NULL;
    sn_dressing dressing;
    if (!sn_dress(step, step->document->scene, &settings, 0, &anywhere, &dressing, err)) return false;
    sn_secondary_to_json(step->arena, &settings, step->result);
    sn_buffer text = {.arena = step->arena};
    sn_json_write(&text, step->result, true);
    step->product = sn_buffer_bytes(&text);
    return true;
}

static void describe_settings(const json_t *result, sn_buffer *out) {
    sn_json_write(out, result, true);
}

const sn_op sn_secondary_settings_op = {
    .name = "secondary-settings",
    .summary = "Show or save what swings and bounces on a rig",
    .help =
        "Adds the options to the settings beside the rig, <rig>" SN_SECONDARY_SUFFIX ", and checks them against its "
        "joints. The numbers go to the parts that this call names, so call it once for each kind of part.",
    .example = "sinew secondary-settings hero.fbx --chain 'Jacket_*' --stiffness 3 --collider Hips,Spine2=0.13 -o "
               "hero" SN_SECONDARY_SUFFIX,
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .product_suffix = SN_SECONDARY_SUFFIX,
    .options = sn_secondary_option_list,
    .option_count = SN_SAVED_OPTION_COUNT,
    .options_size = sizeof(sn_secondary_options),
    .run = save_settings,
    .describe = describe_settings,
};
