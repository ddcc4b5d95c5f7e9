/* A job that is given as JSON: read, run, and reported in the session. */
#pragma once

#include "batch/vcs/vcs.h"
#include "library/session.h"
#include "library/sources.h"

/* Set the first group, and leave the rest zeroed. */
typedef struct sn_library_job {
    sinew_session *session;
    const char *text;
    sinew_progress progress;
    void *context;
    sn_arena *home; /* for the plan, whose names the scene borrows */
    sn_session *executor;
    const sn_document *start; /* or NULL, if the job names its input */
    sn_sources sources;       /* of that scene */
    bool keeps_edits;         /* the caller does, so there is no need to warn that nothing is saved */

    sn_job job;
    sn_plan plan;
    sn_outcome outcome;
    sn_vcs vcs;
    bool is_done;
} sn_library_job;

/* Call it under no guard. A failure is in the session's error. */
bool sn_library_job_run(sn_library_job *self);
