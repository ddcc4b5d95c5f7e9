/* sinew as a library, for C and C++. Jobs and reports are JSON; all text and paths are UTF-8.
 *
 * A session belongs to one thread at a time. Sessions share nothing, so each thread can have its own.
 * Text that a session returns lasts until its next sinew_run or its end. */
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_session sinew_session;

/* The numbers never change; later versions may add more. */
typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_BAD_INPUT = 1,  /* a file's content cannot be used */
    SINEW_BAD_JOB = 2,    /* the job is wrong: an unknown key, operation or option, or a bad value for one */
    SINEW_FILE_ERROR = 3, /* a file cannot be read or written */
    SINEW_OVER_LIMIT = 4, /* too large, or out of memory */
    SINEW_CANCELLED = 5
} sinew_status;

/* Called on the thread that runs the job, with `done` from 0 to 1. Return false to cancel. It must not throw, nor
 * call into the session. */
typedef bool (*sinew_progress)(void *context, double done);

/* Such as "1.2.0". */
const char *sinew_version(void);

/* NULL if there is no memory for it. Keep a session for many jobs: it parses a character that they share once. */
sinew_session *sinew_session_new(void);
void sinew_session_free(sinew_session *session); /* takes NULL too */

/* Every operation with its options, as `sinew ops --json` prints them. NULL if there is no memory for it. */
const char *sinew_operations(sinew_session *session);

/* Runs {"input": path, "steps": [{"op": name, option: value, ..}, ..], "output": path}. The steps are a recipe's;
 * without "output" nothing is saved. It saves all of its files or none. `progress` may be NULL. */
sinew_status sinew_run(sinew_session *session, const char *job, sinew_progress progress, void *context);

/* Of the latest job: {"results": [one for each step], "outputs": [path], "notes": [{"kind", "text"}], "error"}. */
const char *sinew_report(const sinew_session *session);

/* What made the latest job fail and where, or "". */
const char *sinew_error(const sinew_session *session);

#ifdef __cplusplus
}
#endif

#endif
