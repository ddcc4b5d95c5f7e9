/* Each submission has a folder, .sinew/<recipe's name>.slurm/<the jobs' name>/<its number>, with the script and with
 * each shard's <shard>.clips, .jsonl and .log. They are removed unless a shard was lost. */
#include "batch/farm/dispatch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/farm/merging.h"
#include "batch/farm/shard.h"
#include "batch/farm/slurm.h"
#include "batch/record.h"
#include "batch/run_log.h"

#include <inttypes.h>
#include <string.h>

/* A cluster's controller is everyone's, so it is asked less often the longer a run takes. */
static const double LEAST_LOOK_SECONDS = 0.1, MOST_LOOK_SECONDS = 2, LEAST_ASK_SECONDS = 1, MOST_ASK_SECONDS = 30;
static const double SHARE_OF_AGE = 0.05, SILENT_SECONDS = 600, ENDING_SECONDS = 10;

/* No path or option is written into it, so none needs quoting. */
static const char SCRIPT[] = "#!/bin/sh\n"
                             "files=$1/$SLURM_ARRAY_TASK_ID shard=$SLURM_ARRAY_TASK_ID/$2 jobs=$3\n"
                             "shift 3\n"
                             "exec \"$@\" --force --json --version-control=none --shard=\"$shard\" \\\n"
                             "    --assignment=\"$files.clips\" --jobs=\"${jobs:-${SLURM_CPUS_ON_NODE:-1}}\" "
                             ">\"$files.jsonl\"\n";

typedef struct shard {
    int number, tries;
    sn_int_list clips;
    const char *job; /* NULL unless it is with Slurm */
    const char *log_path;
    sn_shard_report report;
    const char *end; /* Slurm's word for it, once its task has left the queue */
} shard;

typedef struct dispatch {
    sn_arena *arena;
    const sn_recipe *recipe;
    const sn_batch_settings *settings;
    sn_batch *batch;
    sn_slurm slurm;
    sn_slurm_settings wishes;
    sn_merger merger;
    const char *folder, *told_reason;
    shard *shards;
    int shard_count, submissions;
    sn_text_list made; /* folders come before their files */
    bool has_lost_one;
} dispatch;

static void tell(const dispatch *self, const char *news) {
    const sn_batch_watcher *watcher = &self->settings->watcher;
    if (watcher->tells) watcher->tells(watcher->self, news);
}

static sn_text_list waiting_inputs(sn_arena *arena, const dispatch *self, const shard *part) {
    sn_text_list inputs = {0};
    for (int i = 0; i < part->clips.count; i++) {
        const sn_clip *clip = &self->batch->clips.items[part->clips.items[i]];
        if (clip->state == SN_CLIP_WAITING) SN_PUSH(arena, inputs, clip->input);
    }
    return inputs;
}

static void deal_clips(dispatch *self) {
    self->shard_count = SN_MIN(self->wishes.shards, self->merger.progress.total);
    self->shards = SN_ARRAY(self->arena, shard, self->shard_count);
    for (int i = 0, dealt = 0; i < self->batch->clips.count; i++) {
        if (self->batch->clips.items[i].state != SN_CLIP_WAITING) continue;
        shard *part = &self->shards[dealt % self->shard_count];
        part->number = dealt++ % self->shard_count + 1;
        SN_PUSH(self->arena, part->clips, i);
    }
}

static const char *new_path(dispatch *self, const char *path) {
    SN_PUSH(self->arena, self->made, path);
    return path;
}

static sn_slurm_array describe_array(const dispatch *self, sn_int_list numbers, const char *folder,
                                     const char *script) {
    sn_arena *arena = self->arena;
    int jobs = self->settings->worker_count;
    sn_slurm_array array = {numbers, .log_folder = folder};
    if (jobs != SN_NONE) SN_PUSH(arena, array.options, sn_text_format(arena, "--cpus-per-task=%d", jobs));
    for (int i = 0; i < self->wishes.options.count; i++)
        SN_PUSH(arena, array.options, self->wishes.options.items[i]);
    const char *first[] = {script, folder, sn_text_format(arena, "%d", self->shard_count),
                           jobs == SN_NONE ? "" : sn_text_format(arena, "%d", jobs)};
    for (int i = 0; i < SN_COUNT(first); i++)
        SN_PUSH(arena, array.script, first[i]);
    for (int i = 0; i < self->settings->farm.shard_words.count; i++)
        SN_PUSH(arena, array.script, self->settings->farm.shard_words.items[i]);
    return array;
}

/* One array for all the shards that have clips left and are not with Slurm. */
static bool submit(dispatch *self, sn_error *err) {
    sn_arena *arena = self->arena;
    const char *folder = sn_text_format(arena, "%s/%d", self->folder, self->submissions + 1);
    sn_file_list files = {0};
    sn_int_list numbers = {0};
    for (shard *part = self->shards; part < self->shards + self->shard_count; part++) {
        sn_text_list inputs = part->job ? (sn_text_list){0} : waiting_inputs(arena, self, part);
        if (inputs.count == 0) continue;
        if (numbers.count == 0) new_path(self, folder);
        SN_PUSH(arena, numbers, part->number);
        SN_PUSH(arena, files,
                (sn_file){new_path(self, sn_text_format(arena, "%s/%d.clips", folder, part->number)),
                          sn_shard_assignment(arena, self->recipe, inputs)});
        part->log_path = new_path(self, sn_text_format(arena, "%s/%d.log", folder, part->number));
        part->report = (sn_shard_report){new_path(self, sn_text_format(arena, "%s/%d.jsonl", folder, part->number))};
        part->end = NULL;
        part->tries++;
    }
    if (numbers.count == 0) return true;
    /* A shard that runs again writes over its own record. */
    if (self->submissions++ > 0) sn_record_load_shards(self->merger.arena, self->recipe, &self->batch->clips);
    const char *script = new_path(self, sn_path_join(arena, folder, "shard.sh"));
    SN_PUSH(arena, files, (sn_file){script, sn_bytes_of_text(SCRIPT)});
    if (!sn_files_write(arena, files.items, files.count, err)) return false;
    sn_slurm_array array = describe_array(self, numbers, folder, script);
    const char *job = sn_slurm_submit(arena, &self->slurm, &array, err);
    if (!job) return false;
    for (int i = 0; i < numbers.count; i++)
        self->shards[numbers.items[i] - 1].job = job;
    tell(self, sn_text_format(arena, "submitted %d shard%s as Slurm job %s", numbers.count,
                              numbers.count == 1 ? "" : "s", job));
    return true;
}

/* Returns how many are still with Slurm. */
static int read_reports(dispatch *self) {
    int busy = 0;
    for (shard *part = self->shards; part < self->shards + self->shard_count; part++) {
        if (!part->job) continue;
        sn_merger_read(&self->merger, &part->report);
        if (part->report.is_complete) {
            sn_arena *scratch = sn_arena_child(self->arena);
            if (waiting_inputs(scratch, self, part).count == 0) part->job = NULL;
            sn_arena_free(scratch);
        }
        busy += part->job != NULL;
    }
    return busy;
}

static const char *last_line_of(sn_arena *arena, const char *path) {
    sn_bytes content;
    sn_error missing;
    if (!sn_file_read(arena, path, &content, &missing)) return "; it left no log, so the node may not see this disk";
    const char *text = (const char *)content.data, *end = text + content.size;
    while (end > text && end[-1] == '\n')
        end--;
    const char *start = end;
    while (start > text && start[-1] != '\n')
        start--;
    if (start == end) return "";
    return sn_text_format(arena, "; %s ends with: %.*s", path, (int)SN_MIN(end - start, 400), start);
}

static void lose_shard(dispatch *self, shard *part) {
    sn_arena *arena = self->arena;
    int left = waiting_inputs(arena, self, part).count;
    const char *job = part->job;
    part->job = NULL;
    if (left == 0) return;
    self->has_lost_one = true;
    const char *loss = sn_text_format(arena, "shard %d of Slurm job %s was lost (%s)", part->number, job, part->end);
    if (part->tries <= self->wishes.retries) {
        sn_notes_add(&self->batch->notes, SN_NOTE_WARNING, "%s with %d clip%s left, and was submitted again", loss,
                     left, left == 1 ? "" : "s");
        return;
    }
    const char *why = sn_text_format(arena, "%s%s", loss, last_line_of(arena, part->log_path));
    for (int i = 0; i < part->clips.count; i++) {
        sn_clip *clip = &self->batch->clips.items[part->clips.items[i]];
        if (clip->state == SN_CLIP_WAITING) sn_merger_fail(&self->merger, clip, why);
    }
}

static void tell_why_all_wait(dispatch *self, const sn_slurm_tasks *tasks) {
    const char *reason = NULL;
    for (int i = 0; i < tasks->count; i++) {
        const sn_slurm_task *task = &tasks->items[i];
        if (task->has_ended) continue;
        if (!sn_text_equal(task->state, "PENDING")) return;
        if (!reason && !sn_text_equal(task->reason, "None")) reason = task->reason;
    }
    if (!reason || sn_text_equal(reason, self->told_reason)) return;
    self->told_reason = sn_text_format(self->arena, "%s", reason);
    tell(self, sn_text_format(self->arena, "waiting in Slurm's queue: %s", reason));
}

/* A shard is lost only at the second sight of its end, since its last lines may be slow to cross the network. */
static void review_queue(dispatch *self, sn_arena *scratch, const sn_slurm_tasks *tasks) {
    const sn_slurm_task **task_of = SN_ARRAY(scratch, const sn_slurm_task *, self->shard_count);
    for (int i = 0; i < tasks->count; i++) {
        const sn_slurm_task *task = &tasks->items[i];
        int index = task->number - 1;
        if (index >= 0 && index < self->shard_count && sn_text_equal(task->job, self->shards[index].job))
            task_of[index] = task;
    }
    for (int i = 0; i < self->shard_count; i++) {
        shard *part = &self->shards[i];
        if (!part->job || (task_of[i] && !task_of[i]->has_ended))
            part->end = NULL;
        else if (part->end)
            lose_shard(self, part);
        else
            part->end = task_of[i] ? sn_text_format(self->arena, "%s", task_of[i]->state) : "gone from the queue";
    }
    tell_why_all_wait(self, tasks);
}

static double pause_at(double age, double least, double most) {
    return SN_MAX(least, SN_MIN(most, age * SHARE_OF_AGE));
}

static bool is_stopped(const dispatch *self) {
    return self->settings->watcher.wants_to_stop(self->settings->watcher.self);
}

/* Jobs outlast a restart of the controller, so a queue that cannot be read is waited for. */
static bool follow(dispatch *self, sn_error *err) {
    double started = sn_clock_seconds(), asked = started, answered = started;
    while (!is_stopped(self) && read_reports(self) > 0) {
        double now = sn_clock_seconds();
        if (now - asked < pause_at(now - started, LEAST_ASK_SECONDS, MOST_ASK_SECONDS)) {
            sn_clock_sleep(pause_at(now - started, LEAST_LOOK_SECONDS, MOST_LOOK_SECONDS));
            continue;
        }
        sn_run_log_progress(self->batch->log, self->merger.progress, &(sn_working_list){0});
        sn_arena *scratch = sn_arena_child(self->arena);
        sn_slurm_tasks tasks;
        bool has_answered = sn_slurm_list(scratch, &self->slurm, &tasks, err);
        asked = sn_clock_seconds();
        if (has_answered) answered = asked;
        if (has_answered) review_queue(self, scratch, &tasks);
        sn_arena_free(scratch);
        if (asked - answered > SILENT_SECONDS || (!is_stopped(self) && !submit(self, err))) return false;
    }
    return true;
}

static bool have_all_ended(const dispatch *self) {
    sn_slurm_tasks tasks;
    sn_error unknown;
    bool have_ended = sn_slurm_list(self->arena, &self->slurm, &tasks, &unknown);
    for (int i = 0; i < tasks.count; i++)
        have_ended &= tasks.items[i].has_ended;
    return have_ended;
}

/* By name, which also finds a job whose sbatch was interrupted before it could give the number. */
static void cancel(dispatch *self) {
    sn_error err;
    if (!sn_slurm_cancel(self->arena, &self->slurm, &err)) {
        sn_notes_add(&self->batch->notes, SN_NOTE_WARNING, "jobs may be left, which `scancel --name %s` ends: %s",
                     self->slurm.name, err.message);
        self->has_lost_one = true;
        return;
    }
    for (double deadline = sn_clock_seconds() + ENDING_SECONDS; !have_all_ended(self) && sn_clock_seconds() < deadline;)
        sn_clock_sleep(LEAST_ASK_SECONDS);
    read_reports(self);
}

static bool prepare(dispatch *self, sn_error *err) {
    sn_arena *arena = self->arena;
    const char *home = sn_file_destination(arena, sn_record_path(arena, self->recipe, ".slurm"));
    if (!home) return sn_fail(err, SN_ERR_FILE, "the working folder is gone");
    const char *moment = sn_text_format(arena, "%s %" PRId64, home, sn_clock_file_time());
    const char *name = sn_text_format(arena, "sinew-%016" PRIx64, sn_hash(sn_bytes_of_text(moment)));
    self->folder = new_path(self, sn_path_join(arena, new_path(self, home), name));
    self->wishes = self->settings->farm.slurm;
    return sn_slurm_settings_complete(arena, self->recipe->project.slurm, &self->wishes, err) &&
           sn_slurm_open(arena, name, &self->slurm, err);
}

static bool run_on_slurm(dispatch *self, sn_error *err) {
    deal_clips(self);
    self->settings->watcher.progress(self->settings->watcher.self, self->merger.progress);
    bool is_sound = submit(self, err) && follow(self, err);
    if (!is_sound || is_stopped(self)) cancel(self);
    sn_record_load_shards(self->merger.arena, self->recipe, &self->batch->clips);
    sn_merger_find_clashes(&self->merger);
    for (int i = self->made.count - 1; i >= 0 && !self->has_lost_one; i--)
        sn_file_remove(self->made.items[i]);
    return is_sound || is_stopped(self);
}

void sn_slurm_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch) {
    dispatch self = {sn_arena_child(arena), recipe, settings, batch,
                     .merger = sn_merger_of(arena, &settings->watcher, batch)};
    sn_error err;
    bool has_work = self.merger.progress.total > 0 && !batch->failure && !is_stopped(&self);
    if (has_work && !(prepare(&self, &err) && run_on_slurm(&self, &err)))
        batch->failure = sn_text_format(arena, "%s", err.message);
    sn_arena_free(self.arena);
}
