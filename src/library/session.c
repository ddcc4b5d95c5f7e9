#include "library/session.h"

#include "base/limits.h"
#include "engine/operations.h"

#include <stdlib.h>

static const char EMPTY_REPORT[] = "{}";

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

void sn_library_begin(sinew_session *session) {
    sn_arena_free(session->call_arena);
    session->call_arena = NULL;
    session->report = EMPTY_REPORT;
}

sn_arena *sn_library_arena(sinew_session *session) {
    if (!session->call_arena) session->call_arena = sn_arena_child(session->root);
    return session->call_arena;
}

sinew_status sn_library_end(sinew_session *session, bool succeeded) {
    static const sinew_status statuses[] = {[SN_ERR_INPUT] = SINEW_BAD_INPUT,
                                            [SN_ERR_USAGE] = SINEW_BAD_JOB,
                                            [SN_ERR_FILE] = SINEW_FILE_ERROR,
                                            [SN_ERR_LIMIT] = SINEW_OVER_LIMIT,
                                            [SN_ERR_CANCELLED] = SINEW_CANCELLED};
    if (!succeeded) return statuses[session->error.status];
    session->error.status = SN_OK;
    session->error.message[0] = 0;
    return SINEW_OK;
}

json_t *sn_library_parse(sn_arena *arena, const char *text, const char *what, sn_error *err) {
    json_t *value = sn_json_parse(arena, sn_bytes_of_text(text ? text : ""), err);
    if (value) return value;
    err->status = SN_ERR_USAGE;
    sn_error_locate(err, "%s", what);
    return NULL;
}

const char *sn_library_json_text(sn_arena *arena, const json_t *value) {
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, value, true);
    return sn_buffer_text(&text);
}

static bool describe_operations(void *context, sn_error *err) {
    (void)err;
    sinew_session *session = context;
    session->operations = sn_library_json_text(session->root, sn_operations_to_json(session->root));
    return true;
}

const char *sinew_operations(sinew_session *session) {
    sn_error out_of_memory;
    if (!session->operations) sn_arena_guard(session->root, describe_operations, session, &out_of_memory);
    return session->operations;
}

const char *sinew_report(const sinew_session *session) {
    return session->report;
}

const char *sinew_error(const sinew_session *session) {
    return session->error.message;
}
