#include "library/job.h"

#include "batch/project/loose_steps.h"
#include "batch/recipe.h"
#include "engine/report.h"
#include "engine/take_files.h"

#include <math.h>

enum { JOB_VERSION = 1 };

static const size_t MOST_SPARE_BYTES = (size_t)256 << 20; /* that a session keeps from its host between jobs */

static const char *const job_keys[] = {"version", "input",   "steps",           "recipe",    "options",
                                       "output",  "project", "version-control", "changelist"};

typedef struct job_names {
    const char *input, *output, *recipe, *project;
} job_names;

static const sn_option name_options[] = {
    {.name = "input", .type = SN_OPTION_FILE, .offset = offsetof(job_names, input)},
    {.name = "output", .type = SN_OPTION_FILE, .offset = offsetof(job_names, output)},
    {.name = "recipe", .type = SN_OPTION_TEXT, .offset = offsetof(job_names, recipe)},
    {.name = "project", .type = SN_OPTION_TEXT, .offset = offsetof(job_names, project)},
};

static bool read_keys(sn_library_job *self, const json_t *object, job_names *names, sn_error *err) {
    sn_arguments arguments = {object};
    if (!sn_json_check_version(object, JOB_VERSION, err) ||
        !sn_json_check_keys(self->home, object, job_keys, SN_COUNT(job_keys), err) ||
        !sn_options_bind(self->home, (sn_option_group){name_options, SN_COUNT(name_options)}, &arguments, names, err) ||
        !sn_vcs_settings_read(self->home, &arguments, &self->vcs.settings, err))
        return false;
    if (self->start && names->input) return sn_fail(err, SN_ERR_USAGE, "it runs on a scene, so it takes no \"input\"");
    if (!self->start && !names->input) return sn_fail(err, SN_ERR_USAGE, "it needs \"input\", the path of a file");
    if (json_object_get(object, names->recipe ? "steps" : "options"))
        return sn_fail(err, SN_ERR_USAGE, "it takes either \"steps\", or a \"recipe\" with its \"options\"");
    return true;
}

static bool plan_job(sn_library_job *self, const json_t *object, const job_names *names, sn_error *err) {
    sn_arena *arena = self->home;
    const char *folder = names->project ? names->project : "";
    if (names->recipe) {
        sn_recipe_source source;
        return sn_recipe_source_open_from(arena, folder, names->recipe, &source, err) &&
               sn_recipe_plan_for_one(arena, &source, json_object_get(object, "options"), &self->plan, err);
    }
    sn_project project;
    return sn_project_find(arena, folder, &project, err) &&
           sn_plan_loose_steps(arena, &project, json_object_get(object, "steps"), self->sources.rig_files, &self->plan,
                               err);
}

/* Options that would do nothing are refused. A recipe's are for its own output, so its steps may still edit. */
static bool check_fits_scene(const sn_plan *plan, const job_names *names, sn_error *err) {
    const sn_op *first = plan->steps.count > 0 ? plan->steps.items[0].op : NULL;
    const sn_write_options *write = &plan->write;
    if (first && first->own_input)
        return sn_fail(err, SN_ERR_USAGE, "%s works on files, not on an open scene", first->name);
    if (!isnan(plan->read.metres_per_unit) || plan->read.up != SN_UP_UNSET)
        return sn_fail(err, SN_ERR_USAGE, "the options units and up are for reading; give them when opening the scene");
    bool is_for_saving = write->target != SN_TARGET_ANY || !isnan(write->metres_per_unit) || write->up != SN_UP_UNSET ||
                         write->is_left_handed || write->has_debug_copy;
    return !is_for_saving || names->output || names->recipe ||
           sn_fail(err, SN_ERR_USAGE,
                   "the options for, to-units, to-up, left-handed and debug-copy are for saving, and need an output");
}

static bool read_job(void *context, sn_error *err) {
    sn_library_job *self = context;
    const json_t *object = sn_library_parse(self->home, self->text, "the job", err);
    job_names names = {0};
    if (!object) return false;
    if (!read_keys(self, object, &names, err)) {
        err->status = SN_ERR_USAGE;
        return sn_fail_in(err, "the job");
    }
    if (!plan_job(self, object, &names, err) || (self->start && !check_fits_scene(&self->plan, &names, err)))
        return false;
    self->job.input = !self->start ? names.input : self->sources.input ? self->sources.input : "scene";
    self->job.output = names.output;
    return true;
}

static bool tell_progress(void *context, double done) {
    const sn_library_job *self = context;
    return !self->progress || self->progress(self->context, done);
}

static bool check_out(void *context, sn_arena *arena, const sn_file_list *files, sn_error *err) {
    sn_library_job *self = context;
    sn_vcs_settings settings = self->vcs.settings;
    if (files->count == 0) return true;
    return (settings.system == SN_VCS_NONE || sn_project_vcs_of(arena, files->items[0].path, &settings, err)) &&
           sn_vcs_open(arena, settings, &self->outcome.notes, &self->vcs, err) &&
           sn_vcs_check_out_all(&self->vcs, files->items, files->count, err);
}

/* After a failure too, to give back what was checked out in vain. */
static bool take_in(void *context, sn_error *err) {
    sn_library_job *self = context;
    return sn_vcs_take_in_outputs(&self->vcs, &self->outcome.outputs, err);
}

static const char *in_words(sn_arena *arena, const sn_plan *plan, const json_t *results) {
    sn_buffer text = {.arena = arena};
    size_t count = json_array_size(results);
    const json_t *last = count ? json_array_get(results, count - 1) : NULL;
    const sn_op *op = last ? plan->steps.items[count - 1].op : NULL;
    if (op && op->describe) op->describe(last, &text);
    return sn_buffer_text(&text);
}

static bool write_report(void *context, sn_error *err) {
    (void)err;
    const sn_library_job *self = context;
    const sn_outcome *outcome = &self->outcome;
    sn_arena *arena = sn_library_arena(self->session);
    json_t *results = json_array(), *report = sn_json_own(arena, json_pack("{so}", "results", results));
    for (int i = 0; i < outcome->results.count; i++)
        json_array_append(results, outcome->results.items[i]);
    bool is_per_take =
        sn_output_is_per_take(self->job.output) && sn_plan_first_product(&self->plan) < self->plan.steps.count;
    if (outcome->failed_check && !is_per_take) json_array_append(results, (json_t *)outcome->failed_check);
    json_object_set_new(report, "text", sn_json_text(is_per_take ? "" : in_words(arena, &self->plan, results)));
    json_object_update_new(
        report, sn_job_report(&outcome->outputs, &outcome->notes, self->is_done ? NULL : self->session->error.message));
    self->session->report = sn_library_json_text(arena, report);
    return true;
}

bool sn_library_job_run(sn_library_job *self) {
    sn_error *err = &self->session->error, later;
    self->job = (sn_job){.plan = &self->plan,
                         .may_replace_input = true,
                         .watcher = {self, tell_progress, check_out},
                         .start = self->start,
                         .start_files = self->sources.files.items,
                         .start_file_count = self->sources.files.count,
                         .keeps_edits = self->keeps_edits};
    self->is_done = sn_arena_guard(self->home, read_job, self, err) &&
                    sn_session_run(self->executor, &self->job, &self->outcome, err);
    if (self->vcs.program)
        self->is_done &= sn_arena_guard(self->vcs.arena, take_in, self, self->is_done ? err : &later);
    return sn_arena_guard(self->session->root, write_report, self, self->is_done ? err : &later) && self->is_done;
}

static bool find_home(void *context, sn_error *err) {
    (void)err;
    sn_library_job *self = context;
    self->home = sn_library_arena(self->session);
    return true;
}

sinew_status sinew_run(sinew_session *session, const char *job, sinew_progress progress, void *context) {
    sn_library_begin(session);
    sn_library_job self = {session, job, progress, context, .executor = session->executor};
    bool is_done = sn_arena_guard(session->root, find_home, &self, &session->error) && sn_library_job_run(&self);
    bool was_large = sn_session_memory(session->executor) > MOST_SPARE_BYTES;
    sn_session_forget(session->executor);
    if (was_large) sn_session_settle(session->executor);
    return sn_library_end(session, is_done);
}
