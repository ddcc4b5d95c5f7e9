/* The public interface of include/sinew/sinew.h. */
#include "sinew/sinew.h"

#include "base/limits.h"
#include "engine/operations.h"
#include "engine/report.h"
#include "engine/session.h"

#include <stdlib.h>

enum { JOB_VERSION = 1 };

static const char *const job_keys[] = {"version", "input", "steps", "output"};

static const char EMPTY_REPORT[] = "{}";

struct sinew_session {
    sn_session *executor;
    sn_arena *root; /* apart from the executor's, so that a job that runs out of memory can still be reported */
    sn_arena *job_arena;
    const char *operations, *report;
    sn_error error;
};

typedef struct job_request {
    sinew_session *session;
    const char *text;
    sn_watcher watcher;
} job_request;

const char *sinew_version(void) {
    return SN_VERSION;
}

sinew_session *sinew_session_new(void) {
    sinew_session *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    *session = (sinew_session){sn_session_new(SN_MAX_MEMORY), sn_arena_root(SN_MAX_MEMORY), .report = EMPTY_REPORT};
    if (session->executor && session->root) return session;
    sinew_session_free(session);
    return NULL;
}

void sinew_session_free(sinew_session *session) {
    if (!session) return;
    sn_session_free(session->executor);
    sn_arena_free(session->root);
    free(session);
}

static const char *json_as_text(sn_arena *arena, const json_t *value) {
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, value, true);
    return sn_buffer_text(&text);
}

static bool describe_operations(void *context, sn_error *err) {
    (void)err;
    sinew_session *session = context;
    session->operations = json_as_text(session->root, sn_operations_to_json(session->root));
    return true;
}

const char *sinew_operations(sinew_session *session) {
    sn_error out_of_memory;
    if (!session->operations) sn_arena_guard(session->root, describe_operations, session, &out_of_memory);
    return session->operations;
}

static bool read_paths(const json_t *object, sn_job *job, sn_error *err) {
    const json_t *output = json_object_get(object, "output");
    job->input = json_string_value(json_object_get(object, "input"));
    job->output = json_string_value(output);
    if (!job->input) return sn_fail(err, SN_ERR_USAGE, "it needs \"input\", the path of a file");
    if (output && !job->output && !json_is_null(output))
        return sn_fail(err, SN_ERR_USAGE, "\"output\" must be the path of a file");
    return true;
}

static bool parse_job(sn_arena *arena, const char *text, sn_job *job, sn_error *err) {
    sn_plan *plan = SN_NEW(arena, sn_plan);
    job->plan = plan;
    const json_t *object = sn_json_parse(arena, sn_bytes_of_text(text ? text : ""), err);
    if (object && sn_json_check_version(object, JOB_VERSION, err) &&
        sn_json_check_keys(arena, object, job_keys, SN_COUNT(job_keys), err) && read_paths(object, job, err) &&
        sn_plan_steps(arena, json_object_get(object, "steps"), NULL, plan, err))
        return true;
    err->status = SN_ERR_USAGE;
    return sn_fail_in(err, "the job");
}

static const char *report_text(sn_arena *arena, const sn_outcome *outcome, const char *error) {
    json_t *results = json_array(), *report = sn_json_own(arena, json_pack("{so}", "results", results));
    for (int i = 0; i < outcome->results.count; i++)
        json_array_append(results, outcome->results.items[i]);
    json_object_update_new(report, sn_job_report(&outcome->outputs, &outcome->notes, error));
    return json_as_text(arena, report);
}

static bool run_request(void *context, sn_error *err) {
    const job_request *request = context;
    sinew_session *session = request->session;
    sn_arena *arena = session->job_arena = sn_arena_child(session->root);
    sn_job job = {.may_replace_input = true, .watcher = request->watcher};
    sn_outcome outcome = {0};
    bool done = parse_job(arena, request->text, &job, err) && sn_session_run(session->executor, &job, &outcome, err);
    session->report = report_text(arena, &outcome, done ? NULL : err->message);
    return done;
}

sinew_status sinew_run(sinew_session *session, const char *job, sinew_progress progress, void *context) {
    static const sinew_status statuses[] = {[SN_ERR_INPUT] = SINEW_BAD_INPUT,
                                            [SN_ERR_USAGE] = SINEW_BAD_JOB,
                                            [SN_ERR_FILE] = SINEW_FILE_ERROR,
                                            [SN_ERR_LIMIT] = SINEW_OVER_LIMIT,
                                            [SN_ERR_CANCELLED] = SINEW_CANCELLED};
    sn_arena_free(session->job_arena);
    session->job_arena = NULL;
    session->report = EMPTY_REPORT;

    job_request request = {session, job, {context, progress}};
    if (!sn_arena_guard(session->root, run_request, &request, &session->error)) return statuses[session->error.status];
    session->error = (sn_error){SN_OK};
    return SINEW_OK;
}

const char *sinew_report(const sinew_session *session) {
    return session->report;
}

const char *sinew_error(const sinew_session *session) {
    return session->error.message;
}
