#include "batch/batch.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "base/thread.h"
#include "batch/record.h"
#include "engine/report.h"
#include "engine/take_files.h"

/* Files as they are now. Every clip asks after the same character, which is looked at once. */
typedef struct file_survey {
    sn_arena *arena;
    sn_stamp_list stamps;
    sn_map stamp_of_path;
} file_survey;

static const sn_stamp *current_stamp(file_survey *survey, const sn_stamp *recorded) {
    int index = sn_map_get_text(&survey->stamp_of_path, recorded->path);
    if (index != SN_NONE) return &survey->stamps.items[index];
    sn_map_put_text(survey->arena, &survey->stamp_of_path, recorded->path, survey->stamps.count);
    SN_PUSH(survey->arena, survey->stamps, sn_stamp_again(survey->arena, recorded));
    return SN_LAST(survey->stamps);
}

/* A file that was only touched gets its new time, so that the next run need not read it. */
static bool confirm_stamps(file_survey *survey, sn_stamp_list *recorded) {
    for (int i = 0; i < recorded->count; i++) {
        const sn_stamp *now = current_stamp(survey, &recorded->items[i]);
        if (!sn_stamp_same_content(now, &recorded->items[i])) return false;
        recorded->items[i].modified_ns = now->modified_ns;
    }
    return recorded->count > 0;
}

static void mark_up_to_date(sn_arena *arena, sn_clip_list *clips, const sn_batch_watcher *watcher) {
    file_survey survey = {.arena = sn_arena_child(arena)};
    for (int i = 0; i < clips->count && !watcher->wants_to_stop(watcher->self); i++) {
        sn_clip *clip = &clips->items[i];
        if (confirm_stamps(&survey, &clip->build.inputs) && confirm_stamps(&survey, &clip->build.outputs))
            clip->state = SN_CLIP_UP_TO_DATE;
    }
    sn_arena_free(survey.arena);
}

static void fail_for_clash(sn_arena *arena, sn_clip *clip, const sn_clip *other, const char *path) {
    clip->state = SN_CLIP_FAILED;
    clip->error = sn_text_format(
        arena, "%s: it and %s both write %s; rename a take, or keep clips apart with {stem}/" SN_TAKE_FIELD,
        clip->input, other->input, path);
}

/* Clip a with take b_c and clip a_b with take c show that they clash only once both are built. */
static void fail_clashing_takes(sn_arena *arena, sn_clip_list *clips) {
    sn_map writers = {0};
    for (int i = 0; i < clips->count; i++) {
        sn_clip *clip = &clips->items[i];
        for (int k = 0; k < clip->build.outputs.count && clip->state != SN_CLIP_WAITING; k++) {
            const char *path = clip->build.outputs.items[k].path, *key = sn_text_lower(arena, path);
            if (!sn_text_ends_with_folded(path, sn_path_extension(clip->output))) continue;
            int other = sn_map_get_text(&writers, key);
            sn_map_put_text(arena, &writers, key, i);
            if (other == SN_NONE) continue;
            fail_for_clash(arena, clip, &clips->items[other], path);
            fail_for_clash(arena, &clips->items[other], clip, path);
        }
    }
    for (int i = 0; i < clips->count; i++)
        if (clips->items[i].state == SN_CLIP_FAILED) clips->items[i].build = (sn_build){0};
}

void sn_batch_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch) {
    int worker_count = settings->worker_count == SN_NONE ? sn_core_count() : settings->worker_count;
    sn_workers_build(arena, recipe, &batch->clips, worker_count, &settings->watcher);
    if (sn_output_is_per_take(recipe->output)) fail_clashing_takes(arena, &batch->clips);
    for (int i = 0; i < batch->clips.count; i++)
        batch->counts[batch->clips.items[i].state]++;
}

json_t *sn_clip_results(sn_arena *arena, const sn_clip *clip) {
    sn_error unread;
    return clip->state == SN_CLIP_BUILT ? sn_json_parse(arena, sn_bytes_of_text(clip->results), &unread) : NULL;
}

bool sn_batch_run(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *out,
                  sn_error *err) {
    *out = (sn_batch){.notes.arena = arena};
    sn_recipe recipe;
    if (!sn_recipe_load(arena, recipe_path, &recipe, err) || !sn_clips_find(arena, &recipe, &out->clips, err))
        return false;
    sn_record_load(arena, &recipe, &out->clips);
    const sn_clip_list all = out->clips; /* the record keeps those that are not picked too */
    if (!sn_clips_with_roles(arena, settings->roles.count ? settings->roles : recipe.roles, &out->clips, err))
        return sn_fail_in(err, "%s", recipe_path);
    if (!settings->force) mark_up_to_date(arena, &out->clips, &settings->watcher);

    sn_error unsaved;
    sn_record_save(arena, &recipe, &all, &unsaved); /* for the workers to add to */
    sn_batch_build(arena, &recipe, settings, out);
    if (!sn_record_save(arena, &recipe, &all, &unsaved))
        sn_notes_add(&out->notes, SN_NOTE_WARNING, "%s; the next run will build these clips again", unsaved.message);
    return true;
}

json_t *sn_batch_to_json(sn_arena *arena, const sn_batch *batch) {
    static const char *const state_names[] = {[SN_CLIP_WAITING] = "waiting",
                                              [SN_CLIP_UP_TO_DATE] = "up_to_date",
                                              [SN_CLIP_BUILT] = "built",
                                              [SN_CLIP_FAILED] = "failed"};
    json_t *report = sn_json_own(arena, json_object()), *clips = json_array();
    for (int state = 0; state < SN_CLIP_STATE_COUNT; state++)
        json_object_set_new(report, state_names[state], json_integer(batch->counts[state]));
    json_object_set_new(report, "clips", clips);
    for (int i = 0; i < batch->clips.count; i++) {
        const sn_clip *clip = &batch->clips.items[i];
        sn_stamp_list outputs = clip->state == SN_CLIP_WAITING ? (sn_stamp_list){0} : clip->build.outputs;
        json_t *entry = json_pack("{so ss}", "input", sn_json_text(clip->input), "state", state_names[clip->state]);
        json_object_update_new(entry, sn_job_report(&outputs, &clip->notes, clip->error));
        json_t *results = sn_clip_results(arena, clip);
        json_object_set(entry, "results", results ? results : json_null());
        json_array_append_new(clips, entry);
    }
    return report;
}
