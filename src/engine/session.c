#include "engine/session.h"

#include "engine/document_cache.h"
#include "engine/saving.h"
#include "formats/profile.h"
#include "motion/humanik_op.h"

#include <stdlib.h>

struct sn_session {
    sn_arena *root;
    sn_arena *job_arena; /* of the latest job, or NULL */
    sn_document_cache documents;
};

/* One job under way. Its stages are loading, each step, and saving. */
typedef struct execution {
    sn_session *session;
    const sn_job *job;
    sn_outcome *outcome;
    int stage;
    bool returned; /* false after running out of memory, which unwinds past the code that names the file */
} execution;

static const sn_document *host_open(void *self, const char *path, sn_error *err) {
    execution *run = self;
    return sn_document_cache_open(&run->session->documents, path, &run->outcome->inputs, &run->outcome->notes, err);
}

static bool host_read(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    execution *run = self;
    return sn_load_file(&run->outcome->inputs, path, required, out, err);
}

static bool host_progress(void *self, double done, sn_error *err) {
    const execution *run = self;
    const sn_watcher *watcher = &run->job->watcher;
    int stage_count = run->job->plan->steps.count + 2;
    if (!watcher->progress || watcher->progress(watcher->self, (run->stage + done) / stage_count)) return true;
    return sn_fail(err, SN_ERR_CANCELLED, "stopped; nothing was written");
}

static bool begin_stage(execution *run, int stage, sn_error *err) {
    run->stage = stage;
    return host_progress(run, 0, err) || sn_fail_in(err, "%s", run->job->input);
}

static bool run_steps(execution *run, sn_document **document, sn_bytes *products, sn_error *err) {
    sn_arena *arena = run->session->job_arena;
    const sn_plan *plan = run->job->plan;
    const sn_host host = {run, host_open, host_read, host_progress};
    for (int i = 0; i < plan->steps.count; i++) {
        if (!begin_stage(run, i + 1, err)) return false;
        sn_step step = {arena, &host, &run->outcome->notes, *document, sn_json_own(arena, json_object())};
        const sn_planned_step *planned = &plan->steps.items[i];
        if (!planned->op->run(&step, planned->options, err)) return sn_fail_in(err, "%s", run->job->input);
        SN_PUSH(arena, run->outcome->results, step.result);
        *document = step.document;
        products[i] = step.product;
    }
    if (run->job->output && sn_profile_wants_humanik(&plan->write, run->job->output))
        sn_step_offer_humanik(&(sn_step){arena, &host, &run->outcome->notes, *document});
    return true;
}

static bool save(execution *run, const sn_document *document, const sn_bytes *products, sn_error *err) {
    sn_arena *arena = run->session->job_arena;
    sn_outcome *outcome = run->outcome;
    sn_file_list files = {0};
    if (!begin_stage(run, run->stage + 1, err)) return false;
    if (!sn_job_encode(arena, run->job, document, products, &outcome->notes, &files, err)) return false;
    if (!sn_job_protect_inputs(run->job, &outcome->inputs, &files, err)) return false;
    if (!host_progress(run, 0.5, err)) return sn_fail_in(err, "%s", run->job->input);

    SN_RESERVE(arena, outcome->outputs, files.count); /* nothing may fail once the files are in place */
    if (!sn_files_write(arena, files.items, files.count, err)) return false;
    for (int i = 0; i < files.count; i++)
        SN_PUSH(arena, outcome->outputs, sn_stamp_written(&files.items[i]));
    return true;
}

static bool run_stages(execution *run, sn_error *err) {
    const sn_job *job = run->job;
    sn_outcome *outcome = run->outcome;
    if (!sn_plan_check_output(job->plan, job->output, err) || !begin_stage(run, 0, err)) return false;
    sn_document *document = sn_load_document(&outcome->inputs, job->input, &job->plan->read, &outcome->notes, err);
    if (!document) return false;
    sn_bytes *products = SN_ARRAY(run->session->job_arena, sn_bytes, job->plan->steps.count);
    return run_steps(run, &document, products, err) && (!job->output || save(run, document, products, err));
}

static bool execute(void *context, sn_error *err) {
    execution *run = context;
    sn_arena *arena = sn_arena_child(run->session->root);
    run->session->job_arena = run->outcome->notes.arena = run->outcome->inputs.arena = arena;
    bool done = run_stages(run, err);
    run->returned = true;
    return done;
}

sn_session *sn_session_new(size_t budget) {
    sn_session *session = calloc(1, sizeof *session);
    if (session) session->root = session->documents.arena = sn_arena_root(budget);
    if (session && session->root) return session;
    free(session);
    return NULL;
}

void sn_session_free(sn_session *session) {
    if (session) sn_arena_free(session->root);
    free(session);
}

bool sn_session_run(sn_session *session, const sn_job *job, sn_outcome *outcome, sn_error *err) {
    sn_arena_free(session->job_arena);
    session->job_arena = NULL;
    sn_document_cache_trim(&session->documents);

    *outcome = (sn_outcome){0};
    execution run = {session, job, outcome};
    if (!sn_arena_guard(session->root, execute, &run, err))
        return run.returned ? false : sn_fail_in(err, "%s", job->input);
    if (job->watcher.progress) job->watcher.progress(job->watcher.self, 1);
    return true;
}
