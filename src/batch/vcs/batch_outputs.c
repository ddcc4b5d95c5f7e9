#include "batch/vcs/batch_outputs.h"

#include "base/path.h"
#include "base/text.h"
#include "batch/run_log.h"
#include "batch/vcs/vcs.h"
#include "engine/take_files.h"

typedef struct guarded_batch {
    sn_arena *arena;
    const sn_recipe *recipe;
    sn_batch *batch;
    sn_vcs vcs;
} guarded_batch;

/* As for any failed clip, its inputs are kept as they are now, so that --watch waits for them to change. */
static void forget_build(sn_arena *arena, sn_clip *clip) {
    sn_stamp_list *inputs = &clip->build.inputs;
    if (inputs->count == 0) SN_PUSH(arena, *inputs, (sn_stamp){clip->input});
    for (int i = 0; i < inputs->count; i++)
        inputs->items[i] = sn_stamp_again(arena, &inputs->items[i]);
    clip->build.outputs = (sn_stamp_list){0};
}

static void fail_clip(const guarded_batch *self, sn_clip *clip, const char *why) {
    if (clip->state == SN_CLIP_WAITING) forget_build(self->arena, clip);
    clip->state = SN_CLIP_FAILED;
    clip->error = sn_text_format(self->arena, "%s", why);
    if (self->batch->log) sn_run_log_clip(self->batch->log, clip, NULL, 0);
}

static void fail_refused_clips(const guarded_batch *self, const sn_vcs_files *files) {
    for (int i = 0; i < files->count; i++) {
        const sn_vcs_file *file = &files->items[i];
        if (!file->refusal || file->owner == SN_NONE) continue;
        sn_clip *clip = &self->batch->clips.items[file->owner];
        if (clip->state != SN_CLIP_FAILED) fail_clip(self, clip, file->refusal);
    }
}

/* It has no owner, since the clip may not write it after all. */
static void add_guess(const guarded_batch *self, const char *path, sn_vcs_files *files) {
    sn_file_info info;
    if (sn_file_stat(path, &info) && !info.is_folder) SN_PUSH(self->vcs.arena, *files, (sn_vcs_file){path, SN_NONE});
}

static void add_expected_files(const guarded_batch *self, int index, sn_vcs_files *files) {
    sn_arena *arena = self->vcs.arena;
    const sn_clip *clip = &self->batch->clips.items[index];
    const sn_plan *plan = &self->recipe->plan;
    for (int i = 0; i < clip->build.outputs.count; i++)
        add_guess(self, clip->build.outputs.items[i].path, files);
    if (sn_output_is_per_take(clip->output) || sn_plan_saves_parts(plan)) return;
    SN_PUSH(arena, *files, (sn_vcs_file){clip->output, index});
    if (clip->build.outputs.count > 0 || sn_plan_product_step(plan, clip->output) != SN_NONE) return;
    for (int i = 0; i < plan->steps.count; i++) {
        const sn_op *op = plan->steps.items[i].op;
        if (op->tags_events) add_guess(self, sn_path_with_suffix(arena, clip->output, ".events.json"), files);
        if (op->product_suffix) add_guess(self, sn_path_with_suffix(arena, clip->output, op->product_suffix), files);
    }
}

static bool check_out_expected(guarded_batch *self, sn_error *err) {
    sn_vcs_files files = {0};
    for (int i = 0; i < self->batch->clips.count; i++)
        if (self->batch->clips.items[i].state == SN_CLIP_WAITING) add_expected_files(self, i, &files);
    if (!sn_vcs_check_out(&self->vcs, &files, err)) return false;
    fail_refused_clips(self, &files);
    return true;
}

/* Some names, such as those of takes, are known only once a clip is built. Those clips wait for a second round. */
static bool check_out_unforeseen(guarded_batch *self, sn_error *err) {
    sn_vcs_files files = {0};
    for (int i = 0; i < self->batch->clips.count; i++) {
        sn_clip *clip = &self->batch->clips.items[i];
        for (int k = 0; k < clip->read_only.count; k++)
            SN_PUSH(self->vcs.arena, files, (sn_vcs_file){clip->read_only.items[k], i});
        if (clip->read_only.count == 0) continue;
        clip->state = SN_CLIP_WAITING;
        clip->error = NULL;
        clip->read_only = (sn_text_list){0};
    }
    if (!sn_vcs_check_out(&self->vcs, &files, err)) return false;
    fail_refused_clips(self, &files);
    return true;
}

/* Those of clips that are up to date too, which a shard or a killed run may have left out. */
static bool take_in(guarded_batch *self, sn_error *err) {
    sn_vcs_files files = {0};
    for (int i = 0; i < self->batch->clips.count; i++) {
        const sn_clip *clip = &self->batch->clips.items[i];
        if (clip->state != SN_CLIP_BUILT && clip->state != SN_CLIP_UP_TO_DATE) continue;
        for (int k = 0; k < clip->build.outputs.count; k++)
            SN_PUSH(self->vcs.arena, files,
                    (sn_vcs_file){clip->build.outputs.items[k].path, i, clip->state == SN_CLIP_UP_TO_DATE});
    }
    if (!sn_vcs_take_in(&self->vcs, &files, err)) return false;
    fail_refused_clips(self, &files);
    return true;
}

static bool has_deferred_clips(const sn_batch *batch) {
    for (int i = 0; i < batch->clips.count; i++)
        if (batch->clips.items[i].read_only.count > 0) return true;
    return false;
}

static bool check_out_and_build(guarded_batch *self, const sn_batch_settings *settings, sn_batch_builder *build,
                                sn_error *err) {
    if (!check_out_expected(self, err)) return false;
    self->batch->defers_read_only = true;
    build(self->arena, self->recipe, settings, self->batch);
    self->batch->defers_read_only = false;
    if (!has_deferred_clips(self->batch)) return true;
    if (!check_out_unforeseen(self, err)) return false;
    build(self->arena, self->recipe, settings, self->batch);
    return true;
}

void sn_build_with_vcs(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch,
                       sn_batch_builder *build) {
    guarded_batch self = {arena, recipe, batch};
    sn_arena *scratch = sn_arena_child(arena);
    sn_error err, second;
    bool is_sound = sn_vcs_open(scratch, recipe->vcs, &batch->notes, &self.vcs, &err);
    if (is_sound && !self.vcs.program) build(arena, recipe, settings, batch);
    if (self.vcs.program) {
        self.vcs.wants_to_stop = settings->watcher.wants_to_stop;
        self.vcs.self = settings->watcher.self;
        is_sound = check_out_and_build(&self, settings, build, &err);
        self.vcs.wants_to_stop = NULL; /* what a stopped run has built is taken in all the same */
        is_sound = take_in(&self, is_sound ? &err : &second) && is_sound;
    }
    if (!is_sound && !batch->failure) batch->failure = sn_text_format(arena, "%s", err.message);
    sn_arena_free(scratch);
}
