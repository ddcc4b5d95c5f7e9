#include "batch/farm/merging.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/run_log.h"
#include "engine/report.h"

#include <string.h>

sn_merger sn_merger_of(sn_arena *arena, const sn_batch_watcher *watcher, sn_batch *batch) {
    sn_merger merger = {arena, watcher, batch};
    for (int i = 0; i < batch->clips.count; i++) {
        if (batch->clips.items[i].state != SN_CLIP_WAITING) continue;
        sn_map_put_text(arena, &merger.clip_of_input, sn_text_valid(arena, batch->clips.items[i].input), i);
        merger.progress.total++;
    }
    return merger;
}

static const char *kept_text(const sn_merger *merger, const json_t *value) {
    return sn_text_format(merger->arena, "%s", json_is_string(value) ? json_string_value(value) : "");
}

static void add_notes(sn_notes *notes, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *note = json_array_get(list, i);
        const char *name = json_string_value(json_object_get(note, "kind"));
        const char *text = json_string_value(json_object_get(note, "text"));
        for (int kind = SN_NOTE_INFO; kind <= SN_NOTE_DROPPED && text; kind++)
            if (sn_text_equal(name, sn_note_kind_name((sn_note_kind)kind)))
                sn_notes_add(notes, (sn_note_kind)kind, "%s", text);
    }
}

static void count_clip(sn_merger *merger, const sn_clip *clip, const char *results, double seconds) {
    sn_run_log_clip(merger->batch->log, clip, results, seconds);
    merger->progress.done++;
    merger->progress.failed += clip->state == SN_CLIP_FAILED;
    merger->watcher->progress(merger->watcher->self, merger->progress);
}

void sn_merger_fail(sn_merger *merger, sn_clip *clip, const char *why) {
    merger->progress.total += clip->state == SN_CLIP_UP_TO_DATE;
    merger->progress.done -= clip->state == SN_CLIP_BUILT;
    clip->state = SN_CLIP_FAILED;
    clip->error = sn_text_format(merger->arena, "%s", why);
    count_clip(merger, clip, NULL, 0);
}

/* The outputs get only their paths here. Their stamps come with the shard's record. */
static void take_clip(sn_merger *merger, sn_arena *scratch, const json_t *event) {
    const char *input = json_string_value(json_object_get(event, "input"));
    int index = input ? sn_map_get_text(&merger->clip_of_input, input) : SN_NONE;
    if (index == SN_NONE) return;
    sn_clip *clip = &merger->batch->clips.items[index];
    const json_t *error = json_object_get(event, "error"), *outputs = json_object_get(event, "outputs");
    const json_t *read_only = json_object_get(event, "read_only"), *results = json_object_get(event, "results");
    if (clip->state == SN_CLIP_BUILT && json_is_string(error)) sn_merger_fail(merger, clip, json_string_value(error));
    if (clip->state != SN_CLIP_WAITING) return;

    clip->state = json_is_string(error) ? SN_CLIP_FAILED : SN_CLIP_BUILT;
    clip->error = json_is_string(error) ? kept_text(merger, error) : NULL;
    clip->notes = (sn_notes){merger->arena};
    add_notes(&clip->notes, json_object_get(event, "notes"));
    clip->build = (sn_build){0};
    for (size_t i = 0; i < json_array_size(outputs); i++)
        SN_PUSH(merger->arena, clip->build.outputs, (sn_stamp){kept_text(merger, json_array_get(outputs, i))});
    for (size_t i = 0; i < json_array_size(read_only); i++)
        SN_PUSH(merger->arena, clip->read_only, kept_text(merger, json_array_get(read_only, i)));
    if (sn_batch_defers(merger->batch, clip)) return;
    sn_buffer text = {.arena = scratch};
    if (json_is_array(results)) sn_json_write(&text, results, false);
    count_clip(merger, clip, text.size > 0 ? sn_buffer_text(&text) : NULL,
               json_number_value(json_object_get(event, "seconds")));
}

static void take_line(sn_merger *merger, sn_shard_report *report, sn_bytes line) {
    sn_arena *scratch = sn_arena_child(merger->arena);
    sn_error torn;
    const json_t *event = sn_json_parse(scratch, line, &torn);
    const char *kind = json_string_value(json_object_get(event, "event"));
    if (sn_text_equal(kind, "clip")) take_clip(merger, scratch, event);
    if (sn_text_equal(kind, "end")) {
        add_notes(&merger->batch->notes, json_object_get(event, "notes"));
        report->is_complete = true;
    }
    sn_arena_free(scratch);
}

/* The file is opened anew each time, which makes a network drive look for what other machines have added. */
void sn_merger_read(sn_merger *merger, sn_shard_report *report) {
    sn_arena *scratch = sn_arena_child(merger->arena);
    for (sn_bytes rest = sn_file_tail(scratch, report->path, report->read_so_far); rest.size > 0;) {
        const uint8_t *line_end = memchr(rest.data, '\n', rest.size);
        if (!line_end) break;
        size_t length = (size_t)(line_end - rest.data) + 1;
        take_line(merger, report, (sn_bytes){rest.data, length});
        report->read_so_far += length;
        rest = (sn_bytes){rest.data + length, rest.size - length};
    }
    sn_arena_free(scratch);
}

static void fail_for_clash(sn_merger *merger, sn_clip *clip, const sn_clip *other, const char *path) {
    if (clip->state == SN_CLIP_FAILED) return;
    sn_merger_fail(merger, clip,
                   sn_text_format(merger->arena,
                                  "it and %s both write %s; rename a take, or keep clips apart with {stem}",
                                  other->input, path));
}

void sn_merger_find_clashes(sn_merger *merger) {
    sn_arena *scratch = sn_arena_child(merger->arena);
    sn_clip_list clips = merger->batch->clips;
    sn_map writers = {0};
    for (int i = 0; i < clips.count; i++) {
        sn_clip *clip = &clips.items[i];
        if (clip->state != SN_CLIP_BUILT && clip->state != SN_CLIP_UP_TO_DATE) continue;
        for (int k = 0; k < clip->build.outputs.count; k++) {
            const char *path = clip->build.outputs.items[k].path, *key = sn_text_lower(scratch, path);
            if (!sn_text_equal_folded(sn_path_extension(path), sn_path_extension(clip->output))) continue;
            int other = sn_map_get_text(&writers, key);
            sn_map_put_text(scratch, &writers, key, i);
            if (other == SN_NONE) continue;
            fail_for_clash(merger, clip, &clips.items[other], path);
            fail_for_clash(merger, &clips.items[other], clip, path);
        }
    }
    sn_arena_free(scratch);
}
