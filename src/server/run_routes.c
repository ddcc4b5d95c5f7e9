/* Watching and cancelling the commands that run as processes. */
#include "server/routes.h"

#include "server/runs.h"

static bool list_runs(sn_request *request, sn_error *err) {
    (void)err;
    sn_answer(request, "runs", sn_runs_to_json(request->server->runs));
    return true;
}

static bool describe_run(sn_request *request, sn_error *err) {
    int id, output_from, log_from;
    if (!sn_request_int(request, "id", &id, err) || !sn_request_int(request, "output_from", &output_from, err) ||
        !sn_request_int(request, "log_from", &log_from, err))
        return false;
    json_t *run = sn_run_to_json(request->server->runs, id, output_from, log_from);
    if (!run) return sn_fail(err, SN_ERR_USAGE, "there is no run %d", id);
    sn_answer_all(request, run);
    return true;
}

static bool cancel_run(sn_request *request, sn_error *err) {
    int id;
    return sn_request_int(request, "id", &id, err) &&
           (sn_runs_cancel(request->server->runs, id) || sn_fail(err, SN_ERR_USAGE, "there is no run %d", id));
}

const sn_route sn_run_routes[] = {
    {"runs", list_runs},
    {"run", describe_run, {"id", "output_from", "log_from"}},
    {"cancel", cancel_run, {"id"}},
    {NULL},
};
