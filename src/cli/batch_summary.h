/* What a batch says while it runs and when it ends. */
#pragma once

#include "batch/batch.h"
#include "cli/progress.h"

typedef struct sn_batch_run_display {
    sn_progress_display progress;
    double started; /* seconds */
} sn_batch_run_display;

/* Starts the display, and catches Ctrl-C from here on. */
sn_batch_watcher sn_watch_batch(sn_batch_run_display *display);

/* Prints the JSON report or else the `text`, which may be NULL. Says each distinct warning once, up to a screenful,
 * every failure, and the tally. Fails unless every clip is done. */
bool sn_end_batch(sn_arena *arena, sn_batch_run_display *display, const sn_batch *batch, bool as_json, sn_buffer *text,
                  sn_error *err);
