/* Running steps: on a document, on a state or on files. */
#include "server/routes.h"

#include "server/fence.h"
#include "server/jobs.h"
#include "server/view.h"

static sn_state *run_on_document(sn_request *request, sn_open_document *document, bool is_passing, sn_error *err) {
    sn_served_job job = {sn_present_path(request, document), sn_present_state(request, document),
                         json_object_get(request->body, "steps"), .is_passing = is_passing};
    sn_state *state = sn_request_run(request, &job, err);
    if (state) sn_answer_outcome(request, state);
    return state;
}

static bool preview(sn_request *request, sn_error *err) {
    sn_open_document *document = sn_request_document(request, err);
    sn_state *state = document ? run_on_document(request, document, true, err) : NULL;
    if (!state) return false;
    sn_history_add_preview(document, state);
    sn_answer(request, "state", json_integer(state->id));
    return true;
}

static bool apply(sn_request *request, sn_error *err) {
    sn_open_document *document = sn_request_document(request, err);
    if (!document) return false;
    sn_request_lock(request, document->editing);
    sn_state *state = run_on_document(request, document, false, err);
    if (!state) return false;
    if (state->memory > SN_MAX_HISTORY_MEMORY)
        return sn_fail(err, SN_ERR_LIMIT,
                       "%s: its edits would hold more than the limit of %zu MB; save it, close it and open it again",
                       state->path, SN_MAX_HISTORY_MEMORY >> 20);
    if (state->plan.steps.count > 0) {
        sn_history_add(document, state);
        sn_view_drop(state->parent);
    }
    sn_answer(request, "document", sn_open_document_to_json(document));
    return true;
}

static bool run_to_output(sn_request *request, sn_served_job job, sn_error *err) {
    job.steps = json_object_get(request->body, "steps");
    job.may_overwrite = sn_request_flag(request, "overwrite");
    job.is_passing = true;
    if (sn_request_has(request, "output") && !sn_request_output(request, "output", &job.output, err)) return false;
    const sn_state *state = sn_request_run(request, &job, err);
    if (state) sn_answer_outcome(request, state);
    return state;
}

static bool ask(sn_request *request, sn_error *err) {
    sn_state *state = sn_request_state(request, err);
    return state && run_to_output(request, (sn_served_job){state->path, state}, err);
}

static bool run_on_files(sn_request *request, sn_error *err) {
    const char *input;
    return sn_request_input(request, "input", &input, err) && run_to_output(request, (sn_served_job){input}, err);
}

const sn_route sn_step_routes[] = {
    {"preview", preview, {"document", "steps"}},
    {"apply", apply, {"document", "steps"}},
    {"ask", ask, {"state", "steps", "output", "overwrite"}},
    {"job", run_on_files, {"input", "steps", "output", "overwrite"}},
    {NULL},
};
