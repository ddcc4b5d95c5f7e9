/* Follows work on many clips, and shares out among threads the kind that writes no file. */
#pragma once

#include "batch/clips.h"
#include "engine/session.h"

typedef struct sn_batch_progress {
    int total, done, failed; /* of the clips that need building; the failed count as done */
} sn_batch_progress;

typedef struct sn_batch_watcher {
    void *self;
    /* Called before the first clip and after each, by one thread at a time, which must not allocate here. */
    void (*progress)(void *self, sn_batch_progress progress);
    /* Called often, by any thread. Clips under way are then given up, and stay waiting. */
    bool (*wants_to_stop)(void *self);
    /* For a recipe's run; either may be NULL. An event is a line of JSON. */
    void (*event)(void *self, sn_bytes line);
    void (*waits)(void *self, const char *recipe_path); /* for another run to end */
    void (*tells)(void *self, const char *news);        /* of jobs on a farm; may be NULL */
} sn_batch_watcher;

typedef struct sn_worker {
    int index;
    sn_session *session;
    sn_arena *arena;    /* its own, for what is to outlast a job; allocate there only under a guard */
    sn_watcher watcher; /* for its jobs */
} sn_worker;

typedef struct sn_shared_work {
    void *self;
    int count;
    /* Does one clip, on any thread. It returns SN_CLIP_WAITING if it was stopped. */
    sn_clip_state (*run)(void *self, const sn_worker *worker, int clip);
} sn_shared_work;

/* The workers' arenas last as long as `arena`. */
void sn_workers_run(sn_arena *arena, const sn_shared_work *shared, int worker_count, const sn_batch_watcher *watcher);
