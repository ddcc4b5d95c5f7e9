/* sinew as a library, for C and C++. Jobs and reports are JSON; all text and paths are UTF-8.
 *
 * A session belongs to one thread at a time. Sessions share nothing, so each thread can have its own.
 * Text that a session returns lasts until its next call that returns a status, or its end.
 *
 * sinew/scene.h adds scenes that are kept in memory. */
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

/* What a menu can offer in the project at or above `folder` (NULL for the working folder): {"tools": [{"kind", "name",
 * "summary", "help", "takes_scene", "gives_scene", "options"}], "faults": [text], "project"}. A kind is "operation",
 * "script" or "recipe". The faults are those of scripts and recipes that cannot be used. */
sinew_status sinew_tools(sinew_session *session, const char *folder, const char **tools);

/* Runs {"input": path, "steps": [{"op": name, option: value, ..}, ..], "output": path}. The steps are a recipe's;
 * without "output" nothing is saved. It saves all of its files or none. `progress` may be NULL.
 * "recipe": name, with "options": {flag: value}, may stand for the steps. "project" is a folder as above, and
 * "version-control" and "changelist" are as in a recipe. */
sinew_status sinew_run(sinew_session *session, const char *job, sinew_progress progress, void *context);

/* Of the latest job: {"results": [one for each step], "text": the last one in words, "outputs": [path],
 * "notes": [{"kind", "text"}], "error"}. A step that failed over what it found still gives its result. */
const char *sinew_report(const sinew_session *session);

/* What made the latest call fail and where, or "". */
const char *sinew_error(const sinew_session *session);

#ifdef __cplusplus
}
#endif

#endif
