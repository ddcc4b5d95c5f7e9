#include "batch/workers.h"

#include "base/limits.h"
#include "base/thread.h"

typedef struct work_queue {
    const sn_shared_work *work;
    const sn_batch_watcher *watcher;
    sn_arena **worker_arenas; /* each a root, for what a worker's clips keep of their jobs; NULL without memory */
    sn_mutex *mutex;          /* guards the rest */
    int next;
    sn_batch_progress progress;
} work_queue;

static bool until_stopped(void *self, double done) {
    (void)done;
    const sn_batch_watcher *watcher = ((const work_queue *)self)->watcher;
    return !watcher->wants_to_stop(watcher->self);
}

/* Counts the clip that the worker has ended, if any, and hands it the next, or SN_NONE. */
static int exchange_clip(work_queue *queue, sn_clip_state ended) {
    const sn_batch_watcher *watcher = queue->watcher;
    sn_mutex_lock(queue->mutex);
    if (ended != SN_CLIP_WAITING) {
        queue->progress.done++;
        queue->progress.failed += ended == SN_CLIP_FAILED;
        watcher->progress(watcher->self, queue->progress);
    }
    bool goes_on = queue->next < queue->work->count && !watcher->wants_to_stop(watcher->self);
    int clip = goes_on ? queue->next++ : SN_NONE;
    sn_mutex_unlock(queue->mutex);
    return clip;
}

static void work(void *context, int index) {
    work_queue *queue = context;
    sn_arena *arena = queue->worker_arenas[index];
    sn_session *session = arena ? sn_session_new(SN_MAX_MEMORY) : NULL;
    if (!session) return; /* the other workers take its share */
    sn_worker worker = {index, session, arena, {queue, until_stopped}};
    for (int clip = exchange_clip(queue, SN_CLIP_WAITING); clip != SN_NONE;)
        clip = exchange_clip(queue, queue->work->run(queue->work->self, &worker, clip));
    sn_session_free(session);
}

static void release_arena(void *arena) {
    sn_arena_free(arena);
}

void sn_workers_run(sn_arena *arena, const sn_shared_work *shared, int worker_count, const sn_batch_watcher *watcher) {
    if (shared->count == 0) return;
    work_queue queue = {shared, watcher, .mutex = sn_mutex_new(arena)};
    worker_count = SN_MIN(worker_count, shared->count);
    queue.worker_arenas = SN_ARRAY(arena, sn_arena *, worker_count);
    for (int i = 0; i < worker_count; i++) {
        queue.worker_arenas[i] = sn_arena_root(SN_MAX_MEMORY);
        if (queue.worker_arenas[i]) sn_arena_defer(arena, release_arena, queue.worker_arenas[i]);
    }
    queue.progress.total = shared->count;
    watcher->progress(watcher->self, queue.progress);
    sn_run_in_parallel(arena, worker_count, work, &queue);
}
