/* What a batch says while it runs and when it ends. */
#pragma once

#include "batch/batch.h"
#include "cli/command.h"
#include "cli/progress.h"

typedef struct sn_batch_run_display {
    sn_progress_display progress;
    sn_arena *arena;
    double started;       /* seconds */
    bool streams;         /* events go to standard output */
    bool has_lost_reader; /* of those, which stops the run */
} sn_batch_run_display;

/* Gives the settings their watcher and the command for workers, and catches Ctrl-C from here on. */
bool sn_begin_batch(const sn_call *call, bool streams, sn_batch_run_display *display, sn_batch_settings *settings,
                    sn_error *err);

/* Sends {"event": name}, with the text under `key` unless that is NULL, if events are streamed. */
void sn_send_event(sn_batch_run_display *display, const char *name, const char *key, const char *text);

/* Prints the JSON report or else the `text`, which may be NULL. Says each distinct warning once, up to a screenful,
 * every failure, and the tally. Fails unless every clip is done. */
bool sn_end_batch(sn_arena *arena, sn_batch_run_display *display, const sn_batch *batch, bool as_json, sn_buffer *text,
                  sn_error *err);
