/* Runs a request's steps through the executor, inside the project's fence. */
#pragma once

#include "server/workspace.h"

typedef struct sn_served_job {
    const char *input;   /* a file to load; with a `start`, its name in messages */
    sn_state *start;     /* or NULL */
    const json_t *steps; /* as in a recipe */
    const char *output;
    bool may_overwrite;   /* otherwise it replaces only files that are as these have them */
    const json_t *stamps; /* by path; may be NULL */
    bool is_passing;      /* its state will not enter a history */
} sn_served_job;

/* The state that results, held as workspace.h says; or NULL. */
sn_state *sn_request_run(sn_request *request, const sn_served_job *job, sn_error *err);

/* The same with a session and a plan of the caller's, in place of a state's own. */
bool sn_request_run_in(sn_request *request, sn_session *session, const sn_served_job *job, const sn_plan *plan,
                       sn_outcome *outcome, sn_error *err);

/* Answers with the "result", "text", "notes" and "outputs" of the job that made the state. */
void sn_answer_outcome(sn_request *request, const sn_state *state);

/* A new reference to what stands for a file's content: text, or null if there is no file. */
json_t *sn_stamp_to_json(const sn_stamp *stamp);
bool sn_file_has_stamp(sn_arena *arena, const char *path, const json_t *stamp);
