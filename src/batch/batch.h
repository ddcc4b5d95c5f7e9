/* Runs a recipe: finds its clips, builds those that are out of date, and records what it did. */
#pragma once

#include "batch/farm/settings.h"
#include "batch/leftovers.h"
#include "batch/workers.h"

typedef struct sn_run_log sn_run_log;

typedef struct sn_batch_settings {
    int worker_count; /* or SN_NONE for one on each core */
    bool force;       /* builds what is up to date too */
    sn_batch_watcher watcher;
    sn_text_list roles; /* in place of the recipe's, if there are any */
    /* The command that starts a worker, which must come to sn_worker_serve with the same recipe. NULL ends it. */
    const char *const *worker_words;
    double timeout; /* seconds for one clip, if above 0 */
    bool dry_run;   /* leaves the clips waiting, and writes nothing */
    sn_recipe_choices choices;
    sn_vcs_settings vcs; /* overrules the recipe's */
    sn_farm_settings farm;
} sn_batch_settings;

typedef struct sn_batch {
    sn_clip_list clips;
    int counts[SN_CLIP_STATE_COUNT];
    sn_notes notes;     /* about the run itself */
    uint64_t selection; /* a hash of the recipe's fingerprint and the clips' paths */
    sn_run_log *log;    /* NULL for a delivery */
    sn_leftovers leftovers;
    bool defers_read_only; /* version control will give clips that meet read-only files a second try */
    const char *failure;   /* of version control or Slurm, or NULL */
} sn_batch;

/* Such a clip is neither counted nor logged. */
static inline bool sn_batch_defers(const sn_batch *batch, const sn_clip *clip) {
    return batch->defers_read_only && clip->read_only.count > 0;
}

/* Fails only before any work. A clip that fails stops nothing. It waits for another run of the recipe to end. */
bool sn_batch_run(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *out,
                  sn_error *err);

/* For a worker of that run. */
bool sn_batch_serve(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_error *err);

/* Whether a run now would differ from the last. Fails if it would be refused. */
bool sn_batch_has_changed(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *last,
                          bool *changed, sn_error *err);

/* Builds the batch's waiting clips, and counts them all. */
void sn_batch_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch);

/* The rest is in batch_report.c. */

/* A list with the result of each step, which the arena owns. NULL unless a delivery has built the clip: a recipe's
 * results go out as events, and are not kept. */
json_t *sn_clip_results(sn_arena *arena, const sn_clip *clip);

/* A failed clip's error, beginning with its path. */
const char *sn_clip_error_with_place(sn_arena *arena, const sn_clip *clip);

/* New references: a clip's input, state, reason, outputs, notes and error; a batch's counts and notes. */
json_t *sn_clip_to_json(const sn_clip *clip);
json_t *sn_batch_totals(const sn_batch *batch);

/* The totals, and every clip with its results. The arena owns the value. */
json_t *sn_batch_to_json(sn_arena *arena, const sn_batch *batch);

/* "9 clips: 6 built, 2 up to date, 1 failed", with `waiting` as the words for those that wait. */
const char *sn_batch_tally(sn_arena *arena, const sn_batch *batch, const char *waiting);
