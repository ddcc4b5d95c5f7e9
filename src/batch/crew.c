#include "batch/crew.h"

#include "base/clock.h"
#include "base/link.h"
#include "base/path.h"
#include "base/temporary.h"
#include "base/text.h"
#include "base/thread.h"
#include "batch/claims.h"
#include "batch/record.h"
#include "batch/run_log.h"
#include "batch/wire.h"

static const double SECONDS_BETWEEN_LOOKS = 0.05, SECONDS_BETWEEN_REPORTS = 0.5, SECONDS_TO_EXIT = 10;

/* The place of one worker, which another takes if it is lost. */
typedef struct post {
    sn_arena *arena; /* of the worker's link */
    int clip;        /* or SN_NONE */
    double started, done;
    bool is_ready, is_writing;
} post;

typedef struct crew {
    sn_arena *arena, *scratch; /* for what the clips keep, and for what lasts as long as the crew */
    const sn_recipe *recipe;
    const sn_batch_settings *settings;
    sn_batch *batch;
    sn_claims *claims;
    post *posts;
    sn_link **links; /* for each post; NULL without a worker */
    int post_count, busy_count, next_clip;
    sn_batch_progress progress;
    bool is_halted, has_lost_a_worker;
} crew;

static sn_ending dismiss(crew *self, int index, double patience) {
    post *at = &self->posts[index];
    sn_ending end = sn_link_close(self->links[index], patience);
    self->has_lost_a_worker |= end.crashed || at->clip != SN_NONE;
    self->busy_count -= at->clip != SN_NONE;
    sn_arena_free(at->arena);
    *at = (post){.clip = SN_NONE};
    self->links[index] = NULL;
    return end;
}

static void halt(crew *self, const char *why) {
    sn_notes_add(&self->batch->notes, SN_NOTE_WARNING, "%s", why);
    self->is_halted = true;
}

static bool hire(crew *self, int index) {
    sn_error err;
    self->posts[index].arena = sn_arena_child(self->scratch);
    self->links[index] = sn_link_start(self->posts[index].arena, self->settings->worker_words, &err);
    if (self->links[index]) {
        sn_leftovers_add_process(&self->batch->leftovers, sn_link_process_id(self->links[index]));
        return true;
    }
    sn_notes_add(&self->batch->notes, SN_NOTE_WARNING, "%s", err.message); /* the others take its share */
    return false;
}

static void assign(sn_arena *arena, crew *self, int index) {
    const sn_clip_list *clips = &self->batch->clips;
    while (self->next_clip < clips->count && clips->items[self->next_clip].state != SN_CLIP_WAITING)
        self->next_clip++;
    if (self->is_halted || self->next_clip == clips->count || (!self->links[index] && !hire(self, index))) return;
    post *at = &self->posts[index];
    *at = (post){at->arena, self->next_clip++, sn_clock_seconds(), .is_ready = at->is_ready};
    self->busy_count++;
    sn_buffer job = {.arena = arena};
    sn_wire_add_number(&job, self->recipe->fingerprint);
    sn_wire_add_text(&job, clips->items[at->clip].input);
    sn_wire_add_text(&job, clips->items[at->clip].output);
    sn_link_send(self->links[index], sn_buffer_bytes(&job)); /* if it has gone, the next wait shows that */
}

static void count_clip(crew *self, const sn_clip *clip, const char *results, double seconds) {
    sn_run_log *log = self->batch->log;
    if (log && clip->state == SN_CLIP_BUILT) sn_record_add(self->scratch, self->recipe, clip);
    if (log) sn_run_log_clip(log, clip, results, seconds);
    self->progress.done++;
    self->progress.failed += clip->state == SN_CLIP_FAILED;
    self->settings->watcher.progress(self->settings->watcher.self, self->progress);
}

static void take_outcome(sn_arena *arena, crew *self, int index, sn_wire_reader *message) {
    post *at = &self->posts[index];
    sn_clip *clip = &self->batch->clips.items[at->clip];
    double seconds = sn_clock_seconds() - at->started;
    at->clip = SN_NONE;
    self->busy_count--;
    assign(arena, self, index); /* first, so that the worker does not wait for the books to be kept */

    clip->build.inputs = sn_wire_stamps(self->arena, message, NULL);
    clip->build.outputs = sn_wire_stamps(self->arena, message, NULL);
    clip->notes = (sn_notes){self->arena};
    for (uint64_t left = sn_wire_number(message); left > 0 && !message->failed; left--) {
        sn_note_kind kind = (sn_note_kind)sn_wire_number(message);
        sn_notes_add(&clip->notes, kind, "%s", sn_wire_text(message));
    }
    const char *error = sn_wire_text(message), *results = sn_wire_text(message);
    clip->state = *error ? SN_CLIP_FAILED : SN_CLIP_BUILT;
    clip->error = *error ? sn_text_format(self->arena, "%s", error) : NULL;
    if (*error) clip->build.outputs = (sn_stamp_list){0};
    if (!*error && !self->batch->log) clip->results = sn_text_format(self->arena, "%s", results);
    if (!*error) clip->read_only = (sn_text_list){0};
    if (!sn_batch_defers(self->batch, clip)) count_clip(self, clip, *error ? NULL : results, seconds);
}

static void list_read_only(sn_arena *arena, const sn_stamp_list *files, sn_clip *clip) {
    sn_file_info info;
    for (int i = 0; i < files->count; i++)
        if (sn_file_stat(files->items[i].path, &info) && info.is_read_only)
            SN_PUSH(arena, clip->read_only, sn_text_format(arena, "%s", files->items[i].path));
}

static void answer_claim(sn_arena *arena, crew *self, int index, sn_wire_reader *message) {
    sn_stamp_list files = sn_wire_stamps(arena, message, NULL);
    const char *refusal = sn_claims_add(self->claims, self->posts[index].clip, &files);
    for (int i = 0; i < files.count && !refusal; i++)
        sn_leftovers_add_folder(&self->batch->leftovers, sn_path_folder(arena, files.items[i].path));
    self->posts[index].is_writing = !refusal;
    sn_buffer answer = {.arena = arena};
    sn_wire_add_text(&answer, refusal ? refusal : "");
    sn_link_send(self->links[index], sn_buffer_bytes(&answer));
    if (!refusal) list_read_only(self->arena, &files, &self->batch->clips.items[self->posts[index].clip]);
}

/* The worker cannot say what it had read, so the files that the recipe names stand for that. */
static void lose_clip(sn_arena *arena, crew *self, int index, const post *lost, const char *why) {
    sn_clip *clip = &self->batch->clips.items[lost->clip];
    clip->state = SN_CLIP_FAILED;
    clip->error = sn_text_format(self->arena, "%s: %s", clip->input, why);
    clip->build = (sn_build){0};
    const sn_plan *plan = &self->recipe->plan;
    for (int i = SN_NONE; i < plan->files.count; i++) {
        sn_stamp file = {i == SN_NONE ? clip->input : plan->files.items[i].path};
        SN_PUSH(self->arena, clip->build.inputs, sn_stamp_again(arena, &file));
    }
    count_clip(self, clip, NULL, sn_clock_seconds() - lost->started);
    assign(arena, self, index);
}

static void mourn(sn_arena *arena, crew *self, int index) {
    post lost = self->posts[index];
    sn_ending end = dismiss(self, index, 0);
    const char *how = end.crashed ? sn_text_format(arena, "crashed with %s", sn_crash_cause(arena, end))
                                  : sn_text_format(arena, "ended with status %d", end.code);
    if (lost.clip == SN_NONE) return;
    if (lost.is_ready || end.crashed)
        lose_clip(arena, self, index, &lost, sn_text_format(arena, "its worker %s", how));
    else
        halt(self, sn_text_format(arena, "a worker %s as it started", how));
}

static void hear(sn_arena *arena, crew *self, int index) {
    sn_bytes bytes;
    if (!sn_link_receive(self->links[index], &bytes)) {
        mourn(arena, self, index);
        return;
    }
    post *at = &self->posts[index];
    sn_wire_reader message = sn_wire_open(bytes);
    switch ((sn_worker_message)sn_wire_number(&message)) {
    case SN_WORKER_READY:
        at->is_ready = sn_wire_number(&message) == self->recipe->fingerprint;
        if (at->is_ready) break;
        dismiss(self, index, 0);
        halt(self, "the recipe or sinew has changed during the run");
        break;
    case SN_WORKER_PROGRESS: at->done = (double)sn_wire_number(&message) / SN_WORKER_PROGRESS_STEPS; break;
    case SN_WORKER_CLAIM: answer_claim(arena, self, index, &message); break;
    case SN_WORKER_DONE: take_outcome(arena, self, index, &message); break;
    }
}

/* A stop spares a worker that has begun to write, so that its clip is whole and recorded. */
static void attend(sn_arena *arena, crew *self, int index, bool stops) {
    const post *at = &self->posts[index];
    bool is_doomed = stops && at->clip != SN_NONE && !at->is_writing, has_news = false;
    for (; !is_doomed && self->links[index] && sn_link_has_news(self->links[index]); has_news = true)
        hear(arena, self, index);
    double timeout = self->settings->timeout;
    if (is_doomed) {
        dismiss(self, index, 0);
    } else if (!has_news && at->clip != SN_NONE && timeout > 0 && sn_clock_seconds() - at->started > timeout) {
        post lost = *at;
        dismiss(self, index, 0);
        lose_clip(arena, self, index, &lost,
                  sn_text_format(arena, "it took longer than the time-out of %g s", timeout));
    }
}

static void report_progress(sn_arena *arena, const crew *self) {
    sn_working_list working = {0};
    for (const post *at = self->posts; at < self->posts + self->post_count; at++)
        if (at->clip != SN_NONE)
            SN_PUSH(arena, working, (sn_working_clip){self->batch->clips.items[at->clip].input, at->done});
    sn_run_log_progress(self->batch->log, self->progress, &working);
}

static void supervise(crew *self) {
    const sn_batch_watcher *watcher = &self->settings->watcher;
    self->is_halted = watcher->wants_to_stop(watcher->self);
    for (int i = 0; i < self->post_count; i++)
        assign(self->scratch, self, i);
    for (double reported = sn_clock_seconds(); self->busy_count > 0;) {
        sn_arena *arena = sn_arena_child(self->scratch);
        sn_links_wait(arena, self->links, self->post_count, SECONDS_BETWEEN_LOOKS);
        bool stops = watcher->wants_to_stop(watcher->self);
        self->is_halted |= stops;
        for (int i = 0; i < self->post_count; i++)
            attend(arena, self, i, stops);
        if (self->batch->log && sn_clock_seconds() - reported > SECONDS_BETWEEN_REPORTS) {
            report_progress(arena, self);
            reported = sn_clock_seconds();
        }
        sn_arena_free(arena);
    }
    for (int i = 0; i < self->post_count; i++)
        if (self->links[i]) dismiss(self, i, SECONDS_TO_EXIT);
}

/* Which of two clips came first is chance, so both fail. The first keeps its build, and with it the file. */
static void fail_disputed_clips(crew *self) {
    for (int i = 0; i < self->batch->clips.count; i++) {
        sn_clip *clip = &self->batch->clips.items[i];
        const char *dispute = sn_claims_dispute(self->claims, i);
        if (!dispute || clip->state == SN_CLIP_FAILED || clip->state == SN_CLIP_WAITING) continue;
        clip->state = SN_CLIP_FAILED;
        clip->error = sn_text_format(self->arena, "%s", dispute);
        if (self->batch->log) sn_run_log_clip(self->batch->log, clip, NULL, 0);
    }
}

void sn_crew_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch) {
    crew self = {arena, .recipe = recipe, .settings = settings, .batch = batch};
    for (int i = 0; i < batch->clips.count; i++)
        self.progress.total += batch->clips.items[i].state == SN_CLIP_WAITING;
    if (self.progress.total == 0) return;
    int wanted = settings->worker_count == SN_NONE ? sn_core_count() : settings->worker_count;
    self.post_count = SN_MIN(wanted, self.progress.total);
    self.scratch = sn_arena_child(arena);
    self.claims = sn_claims_new(self.scratch, &batch->clips);
    self.links = SN_ARRAY(self.scratch, sn_link *, self.post_count);
    self.posts = SN_ARRAY(self.scratch, post, self.post_count);
    for (int i = 0; i < self.post_count; i++)
        self.posts[i].clip = SN_NONE;
    if (!batch->leftovers.arena) batch->leftovers.arena = arena;
    sn_leftovers_add_folder(&batch->leftovers, sn_temporary_folder(arena));

    settings->watcher.progress(settings->watcher.self, self.progress);
    supervise(&self);
    fail_disputed_clips(&self);
    if (self.has_lost_a_worker) sn_leftovers_remove(&batch->leftovers);
    sn_arena_free(self.scratch);
}
