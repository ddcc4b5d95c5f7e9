#include "batch/workers.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/thread.h"
#include "batch/record.h"

#include <string.h>

typedef struct work_queue {
    const sn_shared_work *work;
    const sn_batch_watcher *watcher;
    sn_arena **worker_arenas; /* each a root, for what a worker's clips keep of their jobs; NULL without memory */
    sn_mutex *mutex;          /* guards the rest */
    int next;
    sn_batch_progress progress;
} work_queue;

typedef struct building {
    const sn_recipe *recipe;
    SN_LIST(sn_clip *) clips;
} building;

/* A job that has ended, to be copied out of its session. */
typedef struct finished_job {
    sn_arena *arena;
    const sn_recipe *recipe;
    sn_clip *clip;
    const sn_outcome *outcome;
    const sn_error *error; /* NULL if it succeeded */
} finished_job;

static void keep_stamp(sn_arena *arena, sn_stamp_list *list, sn_stamp stamp) {
    stamp.path = sn_text_copy(arena, stamp.path, strlen(stamp.path));
    SN_PUSH(arena, *list, stamp);
}

static bool keep_outcome(void *context, sn_error *err) {
    (void)err;
    const finished_job *job = context;
    const sn_outcome *outcome = job->outcome;
    sn_clip *clip = job->clip;
    clip->notes.arena = job->arena;
    for (int i = 0; i < outcome->notes.list.count; i++)
        sn_notes_add(&clip->notes, outcome->notes.list.items[i].kind, "%s", outcome->notes.list.items[i].text);
    if (job->error) {
        clip->error = sn_text_format(job->arena, "%s", job->error->message);
        return true;
    }
    sn_build build = {0};
    for (int i = 0; i < outcome->inputs.list.count; i++)
        keep_stamp(job->arena, &build.inputs, outcome->inputs.list.items[i].stamp);
    for (int i = 0; i < outcome->outputs.count; i++)
        keep_stamp(job->arena, &build.outputs, outcome->outputs.items[i]);
    sn_buffer results = {.arena = job->arena};
    for (int i = 0; i < outcome->results.count; i++) {
        sn_buffer_add_text(&results, i ? "," : "");
        sn_json_write(&results, outcome->results.items[i], false);
    }
    clip->results = sn_text_format(job->arena, "[%s]", sn_buffer_text(&results));
    clip->build = build;
    if (job->recipe->path) sn_record_add(job->arena, job->recipe, clip);
    clip->state = SN_CLIP_BUILT;
    return true;
}

static bool until_stopped(void *self, double done) {
    (void)done;
    const sn_batch_watcher *watcher = ((const work_queue *)self)->watcher;
    return !watcher->wants_to_stop(watcher->self);
}

static sn_clip_state build_clip(void *self, const sn_worker *worker, int index) {
    const building *batch = self;
    sn_clip *clip = batch->clips.items[index];
    sn_job job = {clip->input, &batch->recipe->plan, clip->output, .watcher = worker->watcher};
    sn_outcome outcome;
    sn_error err, out_of_memory;
    bool built = sn_session_run(worker->session, &job, &outcome, &err);
    if (!built && err.status == SN_ERR_CANCELLED) return SN_CLIP_WAITING;

    *clip = (sn_clip){clip->input, clip->output, SN_CLIP_FAILED};
    finished_job finished = {worker->arena, batch->recipe, clip, &outcome, built ? NULL : &err};
    if (!sn_arena_guard(worker->arena, keep_outcome, &finished, &out_of_memory)) clip->error = "out of memory";
    return clip->state;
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

void sn_workers_build(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips, int worker_count,
                      const sn_batch_watcher *watcher) {
    building batch = {recipe};
    for (int i = 0; i < clips->count; i++)
        if (clips->items[i].state == SN_CLIP_WAITING) SN_PUSH(arena, batch.clips, &clips->items[i]);
    sn_workers_run(arena, &(sn_shared_work){&batch, batch.clips.count, build_clip}, worker_count, watcher);
}
