/* What a run tells as it goes: a log for people, events for programs, and at the end a report. The files are
 * .sinew/<recipe's name>.runs/<number>.log and .json. One that cannot be written stops nothing. */
#pragma once

#include "batch/batch.h"

typedef struct sn_working_clip {
    const char *input;
    double done; /* from 0 to 1 */
} sn_working_clip;

typedef SN_LIST(sn_working_clip) sn_working_list;

/* Takes the next number, and removes the oldest runs. A dry run has only the events. */
sn_run_log *sn_run_log_start(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings,
                             const sn_batch *batch);

/* A clip has been built or has failed. `results` is a JSON list, or NULL. */
void sn_run_log_clip(sn_run_log *log, const sn_clip *clip, const char *results, double seconds);

void sn_run_log_progress(sn_run_log *log, sn_batch_progress progress, const sn_working_list *working);

/* Adds a warning to the batch if the report cannot be saved. */
void sn_run_log_end(sn_run_log *log, sn_batch *batch);
