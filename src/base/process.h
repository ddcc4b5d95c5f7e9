/* Runs another program, without a shell, and feeds it through a pipe. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

typedef struct sn_process sn_process;

/* Every file that PATH lets the name stand for, in order. Folders that depend on the working one are left out.
 * A name that has a folder stands only for itself. On Windows, either may lack its ".exe". */
sn_text_list sn_executable_places(sn_arena *arena, const char *name);

/* The first of those that can be run, or NULL. */
const char *sn_find_executable(sn_arena *arena, const char *name);

/* The first word is the program's path, and NULL follows the last. If it still runs when the arena is freed, it is
 * killed. What it prints is kept for the errors. */
sn_process *sn_process_start(sn_arena *arena, const char *const *words, sn_error *err);

/* Fails if the program has stopped reading, and then it has ended. */
bool sn_process_feed(sn_process *process, sn_bytes bytes, sn_error *err);

/* Ends its input and waits for it. Fails unless it exits with status 0. */
bool sn_process_finish(sn_process *process, sn_error *err);

typedef struct sn_invocation {
    const char *const *words;       /* as for sn_process_start */
    const char *folder;             /* to run in, or NULL for ours */
    const char *const *environment; /* "NAME=value" over our own, with NULL after the last; or NULL */
    sn_bytes input;
    double timeout;                    /* seconds; 0 for none */
    bool (*wants_to_stop)(void *self); /* asked many times a second; or NULL */
    void *self;
} sn_invocation;

typedef struct sn_invocation_result {
    int status;              /* that it exited with */
    sn_bytes output, errors; /* a zero byte follows each */
} sn_invocation_result;

/* Runs it to its end. Any exit status is a success here. It fails if the program cannot start or crashes, and kills
 * it at the time-out (SN_ERR_LIMIT) or when told to stop (SN_ERR_CANCELLED). `out` is filled even then. */
bool sn_process_run(sn_arena *arena, const sn_invocation *program, sn_invocation_result *out, sn_error *err);

/* The same, but it fails unless the status is 0, and the error quotes the end of what the program said. */
bool sn_process_check(sn_arena *arena, const sn_invocation *program, sn_invocation_result *out, sn_error *err);

typedef struct sn_ending {
    bool crashed;
    int code; /* the signal or the exception if it crashed, and else its exit status */
} sn_ending;

/* Such as "signal 11". */
const char *sn_crash_cause(sn_arena *arena, sn_ending ending);

/* The path of the running program, or NULL if the system does not tell. */
const char *sn_own_executable(sn_arena *arena);
