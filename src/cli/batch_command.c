#include "cli/command.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "cli/batch_summary.h"
#include "cli/console.h"
#include "cli/progress.h"

typedef struct batch_options {
    int jobs;
    bool force, json;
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
    sn_arena *arena = call->arena;
    batch_options given;
    if (!sn_call_bind(call, &given, err)) return false;

    sn_progress_display display = {.is_live = sn_terminal_is_live()};
    sn_batch_settings settings = {given.jobs, given.force, sn_progress_watcher(&display)};
    sn_batch batch;
    double started = sn_clock_seconds();
    sn_catch_interrupts();
    if (!sn_batch_run(arena, call->operand, &settings, &batch, err)) return false;
    sn_progress_clear(&display);

    sn_say_batch_problems(arena, &batch);
    if (given.json && !sn_print_json(arena, sn_batch_to_json(arena, &batch), err)) return false;
    const char *tally = sn_batch_tally(arena, &batch);
    sn_duration_text duration = sn_duration_in_words(sn_clock_seconds() - started);
    if (batch.counts[SN_CLIP_WAITING] > 0) return sn_fail(err, SN_ERR_CANCELLED, "stopped; %s", tally);
    if (batch.counts[SN_CLIP_FAILED] > 0) return sn_fail(err, SN_ERR_INPUT, "%s (%s)", tally, duration.text);
    sn_say(arena, "%s (%s)", tally, duration.text);
    return true;
}

sn_command sn_batch_command(sn_arena *arena) {
    return sn_command_of(arena, &about, "RECIPE", run_batch);
}
