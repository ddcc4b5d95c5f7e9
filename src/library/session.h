/* What the calls of the public interface share. */
#pragma once

#include "sinew/sinew.h"

#include "engine/session.h"

struct sinew_session {
    sn_session *executor;
    sn_arena *root;       /* apart from the executor's, so that a job that runs out of memory can still be reported */
    sn_arena *call_arena; /* of the latest call, or NULL */
    const char *operations, *report;
    sn_error error;
};

/* Drops what the latest call returned. */
void sn_library_begin(sinew_session *session);

/* Call it under a guard on the session's root. */
sn_arena *sn_library_arena(sinew_session *session);

/* If `succeeded` is false, the session's error must be set. */
sinew_status sn_library_end(sinew_session *session, bool succeeded);

/* `what` names it in the error. NULL text counts as empty. */
json_t *sn_library_parse(sn_arena *arena, const char *text, const char *what, sn_error *err);

const char *sn_library_json_text(sn_arena *arena, const json_t *value);
