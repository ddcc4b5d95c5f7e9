#include "server/jobs.h"

#include "base/terminal.h"
#include "base/text.h"
#include "batch/vcs/vcs.h"
#include "engine/report.h"
#include "server/fence.h"
#include "server/planning.h"

#include <inttypes.h>

typedef struct guard {
    sn_request *request;
    const sn_served_job *job;
    const sn_file_list *files; /* set once it holds the lock for writing */
    sn_vcs vcs;
} guard;

json_t *sn_stamp_to_json(const sn_stamp *stamp) {
    return stamp->found ? json_sprintf("%" PRIx64 "-%016" PRIx64, stamp->size, stamp->hash) : json_null();
}

bool sn_file_has_stamp(sn_arena *arena, const char *path, const json_t *stamp) {
    sn_stamp now = sn_stamp_again(arena, &(sn_stamp){.path = path});
    return json_equal(sn_json_own(arena, sn_stamp_to_json(&now)), stamp);
}

static const json_t *known_stamp(const json_t *stamps, const char *path) {
    const char *known;
    json_t *stamp;
    json_object_foreach ((json_t *)stamps, known, stamp) {
        if (sn_file_same(known, path)) return stamp;
    }
    return NULL;
}

static bool check_replaceable(const guard *self, sn_arena *arena, const sn_file *file, bool is_side_file,
                              sn_error *err) {
    if (self->job->may_overwrite || !sn_file_stat(file->path, &(sn_file_info){0})) return true;
    const json_t *known = known_stamp(self->job->stamps, file->path);
    if (known && sn_file_has_stamp(arena, file->path, known)) return true;
    sn_stamp next = sn_stamp_written(file);
    if (is_side_file && sn_file_has_stamp(arena, file->path, sn_json_own(arena, sn_stamp_to_json(&next)))) return true;
    return known ? sn_refuse(self->request, SN_REFUSED_CHANGED, err, "%s: it has changed on disk since it was read",
                             file->path)
                 : sn_refuse(self->request, SN_REFUSED_EXISTS, err, "%s: it exists already", file->path);
}

static bool may_read(void *self, sn_arena *arena, const char *path, sn_error *err) {
    return sn_fence_check_reading(((guard *)self)->request, arena, path, err);
}

static bool check_out(void *context, sn_error *err) {
    guard *self = context;
    sn_request *request = self->request;
    return sn_vcs_open(request->arena, request->server->project.vcs, &request->notes, &self->vcs, err) &&
           sn_vcs_check_out_all(&self->vcs, self->files->items, self->files->count, err);
}

/* The files are saved whether or not this works. With none, it gives back what was checked out. */
static void take_in(sn_vcs *vcs, const sn_stamp_list *outputs) {
    sn_error cause;
    if (!sn_vcs_take_in_outputs(vcs, outputs, &cause)) sn_notes_add(vcs->notes, SN_NOTE_WARNING, "%s", cause.message);
}

static bool may_write(void *context, sn_arena *arena, const sn_file_list *files, sn_error *err) {
    guard *self = context;
    if (self->job->start && !self->job->output)
        return sn_fail(err, SN_ERR_USAGE, "%s: these steps would write files, and need an output", self->job->input);
    bool *is_cache = SN_ARRAY(arena, bool, files->count);
    for (int i = 0; i < files->count; i++) {
        is_cache[i] = sn_fence_is_cache(self->request, arena, files->items[i].path);
        if (!is_cache[i] && !sn_fence_check_writing(self->request, arena, files->items[i].path, err)) return false;
    }
    sn_mutex_lock(self->request->server->writing);
    self->files = files;
    for (int i = 0; i < files->count; i++)
        if (!is_cache[i] && !check_replaceable(self, arena, &files->items[i], i > 0, err)) return false;
    /* Unwinding from the request's arena past the executor would leave its session broken. */
    return sn_arena_guard(self->request->arena, check_out, self, err);
}

static bool until_interrupted(void *self, double done) {
    (void)self;
    (void)done;
    return !sn_interrupted();
}

bool sn_request_run_in(sn_request *request, sn_session *session, const sn_served_job *job, const sn_plan *plan,
                       sn_outcome *outcome, sn_error *err) {
    guard self = {request, job};
    sn_job work = {job->input,
                   plan,
                   job->output,
                   .may_replace_input = true,
                   .watcher = {&self, until_interrupted, may_write},
                   .fence = {&self, may_read},
                   .start = job->start ? job->start->document : NULL,
                   .keeps_edits = true};
    bool is_done = sn_session_run(session, &work, outcome, err);
    if (self.files) sn_mutex_unlock(request->server->writing);
    if (self.vcs.program) take_in(&self.vcs, &outcome->outputs);
    if (is_done) request->refusal = SN_NOT_REFUSED;
    request->failed_check = outcome->failed_check;
    return is_done;
}

typedef struct planning {
    const sn_server *server;
    const sn_served_job *job;
    sn_state *state;
} planning;

static const char *title_of(sn_arena *arena, const sn_plan *plan) {
    sn_buffer title = {.arena = arena};
    for (int i = 0; i < plan->steps.count; i++)
        if (i == 0 || plan->steps.items[i].op != plan->steps.items[i - 1].op)
            sn_buffer_format(&title, "%s%s", i ? ", " : "", plan->steps.items[i].op->name);
    return sn_buffer_text(&title);
}

/* In the state's own arena, since a scene borrows names from the options and the paths. */
static bool plan_state(void *context, sn_error *err) {
    const planning *self = context;
    sn_state *state = self->state;
    json_t *steps = self->job->steps ? sn_json_own(state->arena, json_deep_copy(self->job->steps)) : NULL;
    if (!sn_plan_state(state, &self->server->project, steps, err)) return false;
    const sn_planned_step *first = state->plan.steps.items;
    if (self->job->start && state->plan.steps.count > 0 && first->op->own_input)
        return sn_fail(err, SN_ERR_USAGE, "%s works on files, not on an open scene", first->op->name);
    state->title = title_of(state->arena, &state->plan);
    state->path = sn_text_format(state->arena, "%s", self->job->input);
    return true;
}

sn_state *sn_request_run(sn_request *request, const sn_served_job *job, sn_error *err) {
    sn_state *state = sn_state_new(request, job->start, job->is_passing, err);
    if (!state || !sn_arena_guard(state->arena, plan_state, &(planning){request->server, job, state}, err)) return NULL;
    for (int i = 0; i < state->plan.files.count; i++) /* a script opens its files itself */
        if (!sn_fence_check_reading(request, request->arena, state->plan.files.items[i].path, err)) return NULL;
    sn_served_job own = *job;
    own.input = state->path;
    if (!sn_request_run_in(request, state->session, &own, &state->plan, &state->outcome, err)) return NULL;
    state->document = state->outcome.document;
    if (!job->is_passing) state->memory = sn_session_settle(state->session) + (job->start ? job->start->memory : 0);
    return state;
}

void sn_answer_outcome(sn_request *request, const sn_state *state) {
    const sn_plan *plan = &state->plan;
    const sn_outcome *outcome = &state->outcome;
    json_t *result = outcome->results.count ? *SN_LAST(outcome->results) : NULL;
    sn_buffer text = {.arena = request->arena};
    if (result && SN_LAST(plan->steps)->op->describe) SN_LAST(plan->steps)->op->describe(result, &text);
    sn_answer(request, "result", result ? json_incref(result) : json_object());
    sn_answer(request, "text", sn_json_text(sn_buffer_text(&text)));
    sn_answer_all(request, sn_job_report(&outcome->outputs, &outcome->notes, NULL));
    json_object_del(request->answer, "error");
    json_array_extend(json_object_get(request->answer, "notes"),
                      sn_json_own(request->arena, sn_notes_to_json(&request->notes)));
}
