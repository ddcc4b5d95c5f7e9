/* Runs a recipe: finds its clips, builds those that are out of date, and records what it did. */
#pragma once

#include "batch/workers.h"

typedef struct sn_batch_settings {
    int worker_count; /* or SN_NONE for one on each core */
    bool force;       /* builds what is up to date too */
    sn_batch_watcher watcher;
} sn_batch_settings;

typedef struct sn_batch {
    sn_clip_list clips;
    int counts[SN_CLIP_STATE_COUNT];
    sn_notes notes; /* about the run itself */
} sn_batch;

/* Fails only before any work. A clip that fails stops nothing. */
bool sn_batch_run(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *out,
                  sn_error *err);

/* The counts, and every clip with its state, outputs, notes and error. The arena owns the value. */
json_t *sn_batch_to_json(sn_arena *arena, const sn_batch *batch);
