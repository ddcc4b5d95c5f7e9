#include "cli/batch_summary.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cli/console.h"
#include "engine/report.h"

#include <stdio.h>
#include <string.h>

enum { MOST_WARNINGS = 12 };

typedef struct shared_warning {
    sn_note note; /* without the clip's path */
    const char *first_clip;
    int clip_count;
} shared_warning;

typedef SN_LIST(shared_warning) warning_list;

static const char *without_place(const char *text, const char *path) {
    size_t length = strlen(path);
    bool has_place = sn_text_starts_with(text, path) && sn_text_starts_with(text + length, ": ");
    return has_place ? text + length + strlen(": ") : text;
}

static warning_list gather_warnings(sn_arena *arena, const sn_clip_list *clips) {
    warning_list warnings = {0};
    sn_map warning_of_text = {0};
    for (int c = 0; c < clips->count; c++) {
        const sn_clip *clip = &clips->items[c];
        for (int i = 0; i < clip->notes.list.count; i++) {
            sn_note note = clip->notes.list.items[i];
            if (note.kind == SN_NOTE_INFO) continue;
            note.text = without_place(without_place(note.text, clip->input), clip->output);
            SN_RESERVE(arena, warnings, warnings.count + 1);
            if (sn_map_get_text(&warning_of_text, note.text) == SN_NONE) {
                sn_map_put_text(arena, &warning_of_text, note.text, warnings.count);
                warnings.items[warnings.count++] = (shared_warning){note, clip->input};
            }
            warnings.items[sn_map_get_text(&warning_of_text, note.text)].clip_count++;
        }
    }
    return warnings;
}

static void say_warnings(sn_arena *arena, const warning_list *warnings) {
    for (int i = 0; i < SN_MIN(warnings->count, MOST_WARNINGS); i++) {
        const shared_warning *warning = &warnings->items[i];
        const char *others =
            warning->clip_count > 1 ? sn_text_format(arena, " and %d more", warning->clip_count - 1) : "";
        sn_say(arena, "%s: %s%s: %s", sn_note_kind_name(warning->note.kind), warning->first_clip, others,
               warning->note.text);
    }
    if (warnings->count > MOST_WARNINGS)
        sn_say(arena, "warning: and %d more; the report lists them all", warnings->count - MOST_WARNINGS);
}

static void say_problems(sn_arena *arena, const sn_batch *batch) {
    warning_list warnings = gather_warnings(arena, &batch->clips);
    say_warnings(arena, &warnings);
    for (int i = 0; i < batch->notes.list.count; i++)
        sn_say_note(arena, &batch->notes.list.items[i]);
    for (int i = 0; i < batch->clips.count; i++) {
        const sn_clip *clip = &batch->clips.items[i];
        if (clip->state == SN_CLIP_FAILED) sn_say(arena, "failed: %s", sn_clip_error_with_place(arena, clip));
    }
}

static void show_progress(void *display, sn_batch_progress progress) {
    sn_progress_show(&((sn_batch_run_display *)display)->progress, progress);
}

static bool wants_to_stop(void *display) {
    return sn_interrupted() || ((const sn_batch_run_display *)display)->has_lost_reader;
}

static void print_event(void *context, sn_bytes line) {
    sn_batch_run_display *display = context;
    sn_progress_clear(&display->progress);
    if (!sn_terminal_write(SN_STANDARD_OUTPUT, line)) display->has_lost_reader = true;
}

void sn_send_event(sn_batch_run_display *display, const char *name, const char *key, const char *text) {
    if (!display->streams) return;
    sn_buffer line = {.arena = sn_arena_child(display->arena)};
    json_t *event = sn_json_own(line.arena, json_pack("{ss}", "event", name));
    if (key) json_object_set_new(event, key, sn_json_text(text));
    sn_json_write(&line, event, false);
    sn_buffer_add_text(&line, "\n");
    print_event(display, sn_buffer_bytes(&line));
    sn_arena_free(line.arena);
}

static void say_waiting(void *context, const char *recipe_path) {
    sn_batch_run_display *display = context;
    sn_say(display->arena, "waiting for another run of %s to end", recipe_path);
    sn_send_event(display, "queued", "recipe", recipe_path);
}

static void say_news(void *context, const char *news) {
    sn_batch_run_display *display = context;
    sn_progress_clear(&display->progress);
    sn_say(display->arena, "%s", news);
    sn_send_event(display, "farm", "text", news);
}

bool sn_begin_batch(const sn_call *call, bool streams, sn_batch_run_display *display, sn_batch_settings *settings,
                    sn_error *err) {
    *display = (sn_batch_run_display){{.is_live = sn_terminal_is_live()}, call->arena, sn_clock_seconds(), streams};
    settings->watcher =
        (sn_batch_watcher){display, show_progress, wants_to_stop, streams ? print_event : NULL, say_waiting, say_news};
    sn_catch_interrupts(); /* in a worker too: a farm signals every process, and the parent is to decide */
    sn_survive_failed_writes();
    const char **words = SN_ARRAY(call->arena, const char *, call->words.count + 3);
    words[0] = sn_own_executable(call->arena);
    words[1] = SN_WORKER_FLAG;
    for (int i = 0; i < call->words.count; i++)
        words[i + 2] = call->words.items[i];
    settings->worker_words = words;
    return words[0] || call->is_worker || sn_fail(err, SN_ERR_FILE, "cannot find sinew's own file, to start workers");
}

bool sn_end_batch(sn_arena *arena, sn_batch_run_display *display, const sn_batch *batch, bool as_json, sn_buffer *text,
                  sn_error *err) {
    sn_progress_clear(&display->progress);
    if (!as_json && text && !sn_print_text(text, err)) return false;
    say_problems(arena, batch);
    if (as_json && !sn_print_json(arena, sn_batch_to_json(arena, batch), err)) return false;
    const char *tally = sn_batch_tally(arena, batch, "left for the next run");
    sn_duration_text duration = sn_duration_in_words(sn_clock_seconds() - display->started);
    if (batch->failure) return sn_fail(err, SN_ERR_FILE, "%s; %s", batch->failure, tally);
    if (batch->counts[SN_CLIP_WAITING] > 0) return sn_fail(err, SN_ERR_CANCELLED, "stopped; %s", tally);
    if (batch->counts[SN_CLIP_FAILED] > 0) return sn_fail(err, SN_ERR_INPUT, "%s (%s)", tally, duration.text);
    sn_say(arena, "%s (%s)", tally, duration.text);
    return true;
}
