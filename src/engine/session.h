/* The executor. A session runs one job at a time, on one thread at a time, and shares nothing with other sessions. */
#pragma once

#include "engine/job.h"

typedef struct sn_session sn_session;

/* `budget` bounds its memory, in bytes. Returns NULL if the system has none for it. */
sn_session *sn_session_new(size_t budget);
void sn_session_free(sn_session *session);

/* Loads the input, runs the steps, and saves all of the job's files or none. The outcome is filled on failure too,
 * and lasts until the session's next job. */
bool sn_session_run(sn_session *session, const sn_job *job, sn_outcome *outcome, sn_error *err);

/* Frees the latest job's outcome, as the next job would. */
void sn_session_forget(sn_session *session);

/* The bytes that it holds. */
size_t sn_session_memory(const sn_session *session);

/* For a session that is kept for its outcome's sake: frees its spare memory, and returns the bytes that it holds. */
size_t sn_session_settle(sn_session *session);
