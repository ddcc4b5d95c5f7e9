#include "cli/command.h"

#include "base/number.h"
#include "batch/delivery.h"
#include "cli/batch_summary.h"
#include "cli/versioning.h"
#include "engine/operations.h"
#include "motion/retarget/ops.h"

typedef struct deliver_options {
    sn_text_list more;
    const char *output, *name;
    int jobs;
    bool json;
} deliver_options;

static const sn_option options[] = {
    {.name = "more",
     .type = SN_OPTION_FILES,
     .offset = offsetof(deliver_options, more),
     .positional = true,
     .help = "Further files or folders."},
    {.name = "output",
     .type = SN_OPTION_FILE,
     .offset = offsetof(deliver_options, output),
     .unit = "FOLDER",
     .required = true,
     .help = "The delivery folder."},
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(deliver_options, name),
     .unit = "PATTERN",
     .initial = "{folder}/{rig}_{stem}_{year}.fbx",
     .help = "Each file's path in that folder. With {take} there is a file for each take."},
    {.name = "jobs",
     .type = SN_OPTION_INT,
     .offset = offsetof(deliver_options, jobs),
     .least = 1,
     .most = 1024,
     .help = "Clips to work on at once, in place of one for each core."},
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(deliver_options, json),
     .help = "Print a report on every clip as JSON."},
};

static const sn_op about = {
    .name = "deliver",
    .summary = "Retarget a folder or chosen files into a delivery folder",
    .help =
        "Runs `sinew retarget` on every FBX, BVH and glTF file, on every core, and lists each take's foot slide and "
        "ground penetration. Files are named <rig>_<motion>_<fbx year>.fbx, and are FBX 2020 unless "
        "--fbx-version or --for says otherwise.\n"
        "A clip that fails stops nothing: it is named at the end, and the exit status is 1. Every clip is built "
        "every time; `sinew batch` builds only what has changed.",
    .example = "sinew deliver mocap --to hero.fbx -o delivery\n"
               "sinew deliver walk.fbx run.fbx --to hero.fbx --fbx-version 2018 --skeleton-only -o delivery",
    .options = options,
    .option_count = SN_COUNT(options),
};

static void add_column(sn_buffer *out, const json_t *take, const char *key) {
    sn_buffer number = {.arena = out->arena};
    sn_buffer_add_fixed(&number, json_number_value(json_object_get(take, key)), 1);
    sn_buffer_format(out, "%10s  ", sn_buffer_text(&number));
}

static void list_takes(const sn_batch *batch, sn_buffer *out) {
    if (batch->counts[SN_CLIP_BUILT] > 0)
        sn_buffer_format(out, "%10s  %10s  %10s  file\n", "slide mm", "in input", "sunk mm");
    for (const sn_clip *clip = batch->clips.items; clip && clip < batch->clips.items + batch->clips.count; clip++) {
        const json_t *takes = json_object_get(json_array_get(sn_clip_results(out->arena, clip), 0), "takes");
        for (size_t i = 0; i < json_array_size(takes); i++) {
            const json_t *take = json_array_get(takes, i);
            add_column(out, take, "foot_slide_mm");
            add_column(out, take, "input_foot_slide_mm");
            add_column(out, take, "ground_penetration_mm");
            if (json_array_size(takes) == 1)
                sn_buffer_format(out, "%s\n", clip->build.outputs.items[0].path);
            else
                sn_buffer_format(out, "%s, take %s\n", clip->output, json_string_value(json_object_get(take, "name")));
        }
    }
}

static bool run_deliver(const sn_call *call, sn_error *err) {
    sn_arena *arena = call->arena;
    deliver_options given;
    sn_delivery delivery = {0};
    if (!sn_call_bind(call, &given, err) || !sn_plan_op(arena, &sn_retarget_op, &call->arguments, &delivery.plan, err))
        return false;
    delivery.folder = given.output;
    delivery.name = given.name;
    SN_PUSH(arena, delivery.sources, call->operand);
    for (int i = 0; i < given.more.count; i++)
        SN_PUSH(arena, delivery.sources, given.more.items[i]);

    sn_batch_run_display display;
    sn_batch_settings settings = {.worker_count = given.jobs};
    if (!sn_begin_batch(call, false, &display, &settings, err)) return false;
    if (call->is_worker) return sn_delivery_serve(arena, &delivery, err);
    sn_vcs vcs;
    if (!sn_call_vcs(call, given.output, &vcs, err)) return false;
    settings.vcs = vcs.settings;
    sn_batch batch;
    if (!sn_deliver(arena, &delivery, &settings, &batch, err)) return false;
    sn_buffer table = {.arena = arena};
    if (!given.json) list_takes(&batch, &table);
    return sn_end_batch(arena, &display, &batch, given.json, &table, err);
}

sn_command sn_deliver_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "CLIPS", run_deliver);
    sn_option_groups retarget = sn_op_groups(arena, &sn_retarget_op);
    for (int i = 0; i < retarget.count; i++)
        SN_PUSH(arena, command.groups, retarget.items[i]);
    SN_PUSH(arena, command.groups, sn_vcs_options);
    return command;
}
