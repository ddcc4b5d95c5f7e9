#include "batch/batch.h"

#include "base/text.h"
#include "engine/report.h"

static const char *const state_names[] = {[SN_CLIP_WAITING] = "waiting",
                                          [SN_CLIP_UP_TO_DATE] = "up_to_date",
                                          [SN_CLIP_BUILT] = "built",
                                          [SN_CLIP_FAILED] = "failed"};

json_t *sn_clip_results(sn_arena *arena, const sn_clip *clip) {
    sn_error unread;
    if (clip->state != SN_CLIP_BUILT || !clip->results) return NULL;
    return sn_json_parse(arena, sn_bytes_of_text(clip->results), &unread);
}

const char *sn_clip_error_with_place(sn_arena *arena, const sn_clip *clip) {
    const char *place = sn_text_format(arena, "%s: ", clip->input);
    return sn_text_starts_with(clip->error, place) ? clip->error : sn_text_format(arena, "%s%s", place, clip->error);
}

json_t *sn_clip_to_json(const sn_clip *clip) {
    bool is_done = clip->state == SN_CLIP_BUILT || clip->state == SN_CLIP_UP_TO_DATE;
    sn_stamp_list outputs = is_done ? clip->build.outputs : (sn_stamp_list){0};
    json_t *entry = json_pack("{so ss so}", "input", sn_json_text(clip->input), "state", state_names[clip->state],
                              "reason", sn_json_text(clip->reason));
    json_object_update_new(entry, sn_job_report(&outputs, &clip->notes, clip->error));
    if (clip->read_only.count > 0) json_object_set_new(entry, "read_only", json_array());
    for (int i = 0; i < clip->read_only.count; i++)
        json_array_append_new(json_object_get(entry, "read_only"), sn_json_text(clip->read_only.items[i]));
    return entry;
}

json_t *sn_batch_totals(const sn_batch *batch) {
    json_t *totals = json_object(), *job = sn_job_report(&(sn_stamp_list){0}, &batch->notes, NULL);
    for (int state = 0; state < SN_CLIP_STATE_COUNT; state++)
        json_object_set_new(totals, state_names[state], json_integer(batch->counts[state]));
    json_object_set(totals, "notes", json_object_get(job, "notes"));
    if (batch->failure) json_object_set_new(totals, "error", sn_json_text(batch->failure));
    json_decref(job);
    return totals;
}

json_t *sn_batch_to_json(sn_arena *arena, const sn_batch *batch) {
    json_t *report = sn_json_own(arena, sn_batch_totals(batch)), *clips = json_array();
    json_object_set_new(report, "clips", clips);
    for (int i = 0; i < batch->clips.count; i++) {
        json_t *results = sn_clip_results(arena, &batch->clips.items[i]);
        json_t *entry = sn_clip_to_json(&batch->clips.items[i]);
        json_object_set(entry, "results", results ? results : json_null());
        json_array_append_new(clips, entry);
    }
    return report;
}

const char *sn_batch_tally(sn_arena *arena, const sn_batch *batch, const char *waiting) {
    const struct {
        sn_clip_state state;
        const char *words;
    } shown[] = {{SN_CLIP_BUILT, "built"},
                 {SN_CLIP_UP_TO_DATE, "up to date"},
                 {SN_CLIP_FAILED, "failed"},
                 {SN_CLIP_WAITING, waiting}};
    sn_text_list parts = {0};
    for (int i = 0; i < SN_COUNT(shown); i++) {
        int count = batch->counts[shown[i].state];
        if (count > 0) SN_PUSH(arena, parts, sn_text_format(arena, "%d %s", count, shown[i].words));
    }
    return sn_text_format(arena, "%d clip%s%s%s", batch->clips.count, batch->clips.count == 1 ? "" : "s",
                          parts.count ? ": " : "", sn_text_join(arena, parts.items, parts.count, parts.count));
}
