/* Builds clips on several threads. */
#pragma once

#include "batch/clips.h"

typedef struct sn_batch_progress {
    int total, done, failed; /* of the clips that need building; the failed count as done */
} sn_batch_progress;

typedef struct sn_batch_watcher {
    void *self;
    /* Called before the first clip and after each, by one thread at a time, which must not allocate here. */
    void (*progress)(void *self, sn_batch_progress progress);
    /* Called often, by any thread. Clips under way are then given up, and stay waiting. */
    bool (*wants_to_stop)(void *self);
} sn_batch_watcher;

/* Builds the waiting clips, with a session for each worker. What the clips gain lasts as long as the arena. */
void sn_workers_build(sn_arena *arena, const sn_plan *plan, sn_clip_list *clips, int worker_count,
                      const sn_batch_watcher *watcher);
