#include "cli/command.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/terminal.h"
#include "base/text.h"
#include "batch/project/script_op.h"
#include "cli/console.h"
#include "cli/versioning.h"
#include "engine/operations.h"
#include "engine/session.h"

typedef struct run_options {
    const char *output;
    bool json, quiet, watch;
} run_options;

static const sn_option output_option = {.name = "output",
                                        .type = SN_OPTION_FILE,
                                        .offset = offsetof(run_options, output),
                                        .help = "The file to write. Its extension picks the format."};

static const sn_option printing_options[] = {
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(run_options, json),
     .help = "Print the result as JSON."},
    {.name = "quiet",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(run_options, quiet),
     .help = "Leave out all messages but warnings and errors."},
};

static const sn_option watch_option = {.name = "watch",
                                       .type = SN_OPTION_FLAG,
                                       .offset = offsetof(run_options, watch),
                                       .help = "Keep going until Ctrl-C, and run again whenever an input is saved."};

static const sn_option_group printing_group = {printing_options, SN_COUNT(printing_options)};

static bool until_interrupted(void *self, double done) {
    (void)self;
    (void)done;
    return !sn_interrupted();
}

static void release_session(void *session) {
    sn_session_free(session);
}

static const char *size_text(sn_arena *arena, uint64_t bytes) {
    double kilobytes = (double)bytes / 1000;
    return kilobytes < 1000 ? sn_text_format(arena, "%.1f kB", kilobytes)
                            : sn_text_format(arena, "%.1f MB", kilobytes / 1000);
}

static void say_written(sn_arena *arena, const sn_stamp_list *files) {
    enum { MOST_NAMED = 12 };
    int named = files->count > MOST_NAMED ? 1 : files->count;
    uint64_t rest = 0;
    for (int i = 0; i < named; i++)
        sn_say(arena, "wrote %s (%s)", files->items[i].path, size_text(arena, files->items[i].size));
    for (int i = named; i < files->count; i++)
        rest += files->items[i].size;
    if (named < files->count) sn_say(arena, "wrote %d more files (%s)", files->count - named, size_text(arena, rest));
}

static bool print_result(const sn_call *call, const run_options *options, const json_t *result, sn_error *err) {
    if (options->json) return sn_print_json(call->arena, result, err);
    sn_buffer text = {.arena = call->arena};
    if (call->command->about->describe) call->command->about->describe(result, &text);
    return sn_print_text(&text, err);
}

typedef struct saving {
    const sn_call *call;
    const char *output;
    sn_vcs vcs;
} saving;

/* An operation without -o names its files itself, and only they tell which project it works in. */
static bool check_out(void *context, sn_arena *arena, const sn_file_list *files, sn_error *err) {
    (void)arena;
    saving *self = context;
    if (!self->output && files->count > 0 && !sn_call_vcs(self->call, files->items[0].path, &self->vcs, err))
        return false;
    return sn_vcs_check_out_all(&self->vcs, files->items, files->count, err);
}

/* After a failure too, to give back what was checked out in vain. */
static bool take_in(sn_vcs *vcs, const sn_stamp_list *outputs, bool quiet, sn_error *err) {
    bool taken = sn_vcs_take_in_outputs(vcs, outputs, err);
    sn_say_vcs_notes(vcs, quiet);
    return taken;
}

static bool run_job(const sn_call *call, sn_session *session, const sn_plan *plan, const run_options *options,
                    sn_outcome *outcome, sn_error *err) {
    saving files = {call, options->output};
    *outcome = (sn_outcome){0};
    if (!sn_call_vcs(call, options->output, &files.vcs, err)) return false;
    sn_job job = {call->operand, plan, options->output, .may_replace_input = true,
                  .watcher = {&files, until_interrupted, check_out}};
    bool done = sn_session_run(session, &job, outcome, err);
    for (int i = 0; i < outcome->notes.list.count; i++) {
        const sn_note *note = &outcome->notes.list.items[i];
        if (!options->quiet || note->kind != SN_NOTE_INFO) sn_say_note(call->arena, note);
    }
    if (outcome->failed_check && !print_result(call, options, outcome->failed_check, err)) return false;
    done = done && print_result(call, options, outcome->results.items[0], err);
    if (!options->quiet) say_written(call->arena, &outcome->outputs);
    sn_error second;
    return take_in(&files.vcs, &outcome->outputs, options->quiet, done ? err : &second) && done;
}

static bool has_changed(sn_arena *parent, sn_inputs *inputs) {
    sn_arena *arena = sn_arena_child(parent);
    bool is_same = true;
    for (int i = 0; i < inputs->list.count && is_same; i++) {
        sn_stamp *stamp = &inputs->list.items[i].stamp, now = sn_stamp_again(arena, stamp);
        is_same = sn_stamp_same_content(stamp, &now);
        stamp->modified_ns = now.modified_ns;
    }
    sn_arena_free(arena);
    return !is_same;
}

static bool run_jobs(const sn_call *call, const sn_plan *plan, const run_options *options, sn_error *err) {
    static const double LOOK_EVERY_SECONDS = 0.02;
    sn_session *session = sn_session_new(SN_MAX_MEMORY);
    if (!session) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    sn_arena_defer(call->arena, release_session, session);
    sn_catch_interrupts();
    sn_outcome outcome;
    if (!options->watch) return run_job(call, session, plan, options, &outcome, err);
    sn_vcs checked;
    if (!sn_call_vcs(call, options->output, &checked, err)) return false; /* no saved input would mend this */
    while (!sn_interrupted()) {
        sn_call once = *call;
        once.arena = sn_arena_child(call->arena);
        if (!run_job(&once, session, plan, options, &outcome, err)) sn_say(once.arena, "sinew: %s", err->message);
        sn_arena_free(once.arena);
        while (!sn_interrupted() && !has_changed(call->arena, &outcome.inputs))
            sn_clock_sleep(LOOK_EVERY_SECONDS);
    }
    return true;
}

static bool run_op(const sn_call *call, sn_error *err) {
    const sn_op *op = call->command->about;
    run_options options;
    sn_plan plan;
    if (!sn_plan_op(call->arena, op, &call->arguments, &plan, err) ||
        !sn_options_bind(call->arena, (sn_option_group){&output_option, 1}, &call->arguments, &options, err) ||
        !sn_options_bind(call->arena, (sn_option_group){&watch_option, 1}, &call->arguments, &options, err) ||
        !sn_options_bind(call->arena, printing_group, &call->arguments, &options, err))
        return false;
    if (op->output == SN_OUTPUT_REQUIRED && !options.output)
        return sn_fail(err, SN_ERR_USAGE, "%s needs -o and the file to write", op->name);
    sn_project project;
    if (sn_script_of(op) && (!sn_project_find(call->arena, "", &project, err) ||
                             !sn_plan_ready_scripts(call->arena, &project, "", &plan, err)))
        return false;
    return run_jobs(call, &plan, &options, err);
}

sn_command sn_op_command(sn_arena *arena, const sn_op *op) {
    sn_command command = {.about = op, .operand = op->own_input ? op->own_input : "FILE", .run = run_op};
    if (op->output != SN_OUTPUT_NONE) {
        sn_option *output = SN_COPY(arena, sn_option, &output_option, 1);
        output->required = op->output == SN_OUTPUT_REQUIRED;
        if (op->product_suffix) output->help = sn_text_format(arena, "The %s file to write.", op->product_suffix);
        if (op->saves_parts) {
            output->help = op->saves_parts;
            output->unit = "PATH";
        }
        SN_PUSH(arena, command.groups, (sn_option_group){output, 1});
    }
    sn_option_groups own = sn_op_groups(arena, op);
    for (int i = 0; i < own.count; i++)
        SN_PUSH(arena, command.groups, own.items[i]);
    if (op->can_watch) SN_PUSH(arena, command.groups, (sn_option_group){&watch_option, 1});
    if (op->output != SN_OUTPUT_NONE || op->saves_parts) SN_PUSH(arena, command.groups, sn_vcs_options);
    SN_PUSH(arena, command.groups, printing_group);
    return command;
}
