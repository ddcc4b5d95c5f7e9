#include "cli/command.h"

#include "cli/batch_summary.h"
#include "cli/batch_watch.h"
#include "cli/console.h"
#include "cli/farm_flags.h"
#include "cli/recipe_flags.h"

typedef struct batch_options {
    int jobs;
    double timeout;
    bool force, dry_run, watch, json;
    sn_text_list only;
} batch_options;

static const sn_option options[] = {
    {.name = "jobs",
     .type = SN_OPTION_INT,
     .offset = offsetof(batch_options, jobs),
     .least = 1,
     .most = 1024,
     .help = "Clips to work on at once, in place of one for each core."},
    {.name = "force",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(batch_options, force),
     .help = "Build the clips that are up to date too."},
    {.name = "dry-run",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(batch_options, dry_run),
     .help = "List what would be built and why, and write nothing."},
    {.name = "watch",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(batch_options, watch),
     .help = "Run again whenever a file changes, until Ctrl-C."},
    {.name = "timeout",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(batch_options, timeout),
     .unit = "seconds",
     .least = 0.001,
     .most = 1e7,
     .help = "Fail a clip that takes longer."},
    {.name = "only",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(batch_options, only),
     .unit = "ROLE",
     .help = "Only the shots of cutscenes that hold this role, in place of the recipe's \"only\"."},
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(batch_options, json),
     .help = "Print the progress, and at last the report, as lines of JSON."},
};

static const sn_op about = {
    .name = "batch",
    .summary = "Run a recipe on a folder of clips",
    .help = "A recipe is a JSON file such as `{\"rootdir\": \"mocap\", \"extensions\": [\"bvh\", \"fbx\"], \"steps\": "
            "[{\"op\": \"retarget\", \"to\": \"hero.fbx\"}, {\"op\": \"footsteps\"}], \"output\": "
            "\"out/{stem}.fbx\"}`. Its paths are relative to it, and a step's keys are that command's options.\n"
            "It may also be one that `sinew recipes` lists. `sinew batch RECIPE --help` gives its own options.\n"
            "Clips that are up to date are left alone. A clip that fails stops nothing: it is named at the end, and "
            "the exit status is 1.",
    .example = "sinew batch recipe.json\n"
               "sinew batch recipe.json --dry-run\n"
               "sinew batch recipe.json --jobs 4 --timeout 60 --watch",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool list_reasons(sn_arena *arena, const sn_batch *batch, bool as_json, sn_error *err) {
    sn_buffer text = {.arena = arena};
    for (int i = 0; i < batch->clips.count && !as_json; i++) {
        const sn_clip *clip = &batch->clips.items[i];
        if (clip->reason) sn_buffer_format(&text, "%s: %s\n", clip->input, clip->reason);
    }
    if (!sn_print_text(&text, err)) return false;
    sn_say(arena, "%s", sn_batch_tally(arena, batch, "to build"));
    return true;
}

static bool run_batch(const sn_call *call, sn_error *err) {
    batch_options given;
    if (!sn_call_bind(call, &given, err)) return false;
    if (given.watch && given.dry_run) return sn_fail(err, SN_ERR_USAGE, "give --watch or --dry-run, not both");
    sn_batch_run_display display;
    sn_batch_settings settings = {given.jobs, given.force, .roles = given.only, .timeout = given.timeout,
                                  .dry_run = given.dry_run};
    if (!sn_call_recipe_choices(call, &settings.choices, err)) return false;
    if (!sn_call_farm_settings(call, given.watch, &settings, err)) return false;
    if (!sn_begin_batch(call, given.json, &display, &settings, err)) return false;
    if (call->is_worker) return sn_batch_serve(call->arena, call->operand, &settings, err);
    if (given.watch) return sn_watch_batch(call->operand, settings, &display, err);
    sn_batch batch;
    if (!sn_batch_run(call->arena, call->operand, &settings, &batch, err)) return false;
    if (given.dry_run) return list_reasons(call->arena, &batch, given.json, err);
    return sn_end_batch(call->arena, &display, &batch, false, NULL, err);
}

sn_command sn_batch_command(sn_arena *arena) {
    return sn_with_recipe_flags(arena, sn_with_farm_flags(arena, sn_command_of(arena, &about, "RECIPE", run_batch)));
}
