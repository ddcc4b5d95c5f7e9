/* Runs a recipe: finds its clips, builds those that are out of date, and records what it did. */
#pragma once

#include "batch/workers.h"

typedef struct sn_batch_settings {
    int worker_count; /* or SN_NONE for one on each core */
    bool force;       /* builds what is up to date too */
    sn_batch_watcher watcher;
    sn_text_list roles; /* in place of the recipe's, if there are any */
} sn_batch_settings;

typedef struct sn_batch {
    sn_clip_list clips;
    int counts[SN_CLIP_STATE_COUNT];
    sn_notes notes; /* about the run itself */
} sn_batch;

/* Fails only before any work. A clip that fails stops nothing. */
bool sn_batch_run(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *out,
                  sn_error *err);

/* Builds the batch's waiting clips, and counts them all. */
void sn_batch_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch);

/* A list with the result of each step, which the arena owns. NULL unless this run built the clip. */
json_t *sn_clip_results(sn_arena *arena, const sn_clip *clip);

/* The counts, and every clip with its state, outputs, notes, error and results. The arena owns the value. */
json_t *sn_batch_to_json(sn_arena *arena, const sn_batch *batch);
