#include "cli/command.h"

#include "cli/batch_summary.h"

typedef struct batch_options {
    int jobs;
    bool force, json;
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
    {.name = "only",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(batch_options, only),
     .unit = "ROLE",
     .help = "Only the shots of cutscenes that hold this role, in place of the recipe's \"only\"."},
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(batch_options, json),
     .help = "Print a report on every clip as JSON."},
};

static const sn_op about = {
    .name = "batch",
    .summary = "Run a recipe on a folder of clips",
    .help = "A recipe is a JSON file such as `{\"rootdir\": \"mocap\", \"extensions\": [\"bvh\", \"fbx\"], \"steps\": "
            "[{\"op\": \"retarget\", \"to\": \"hero.fbx\"}, {\"op\": \"footsteps\"}], \"output\": "
            "\"out/{stem}.fbx\"}`. Its paths are relative to it, and a step's keys are that command's options.\n"
            "Clips that are up to date are left alone. A clip that fails stops nothing: it is named at the end, and "
            "the exit status is 1.",
    .example = "sinew batch recipe.json\n"
               "sinew batch recipe.json --jobs 4 --force",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool run_batch(const sn_call *call, sn_error *err) {
    batch_options given;
    if (!sn_call_bind(call, &given, err)) return false;
    sn_batch_run_display display;
    sn_batch_settings settings = {given.jobs, given.force, sn_watch_batch(&display), given.only};
    sn_batch batch;
    return sn_batch_run(call->arena, call->operand, &settings, &batch, err) &&
           sn_end_batch(call->arena, &display, &batch, given.json, NULL, err);
}

sn_command sn_batch_command(sn_arena *arena) {
    return sn_command_of(arena, &about, "RECIPE", run_batch);
}
