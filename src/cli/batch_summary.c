#include "cli/batch_summary.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cli/console.h"
#include "engine/report.h"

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
        sn_say(arena, "warning: and %d more; --force --json lists them all", warnings->count - MOST_WARNINGS);
}

static void say_problems(sn_arena *arena, const sn_batch *batch) {
    warning_list warnings = gather_warnings(arena, &batch->clips);
    say_warnings(arena, &warnings);
    for (int i = 0; i < batch->notes.list.count; i++)
        sn_say_note(arena, &batch->notes.list.items[i]);
    for (int i = 0; i < batch->clips.count; i++) {
        const sn_clip *clip = &batch->clips.items[i];
        if (clip->state == SN_CLIP_FAILED)
            sn_say(arena, "failed: %s: %s", clip->input, without_place(clip->error, clip->input));
    }
}

/* "9 clips: 6 built, 2 up to date, 1 failed" */
static const char *tally_of(sn_arena *arena, const sn_batch *batch) {
    static const struct {
        sn_clip_state state;
        const char *words;
    } shown[] = {{SN_CLIP_BUILT, "built"},
                 {SN_CLIP_UP_TO_DATE, "up to date"},
                 {SN_CLIP_FAILED, "failed"},
                 {SN_CLIP_WAITING, "left for the next run"}};
    sn_text_list parts = {0};
    for (int i = 0; i < SN_COUNT(shown); i++) {
        int count = batch->counts[shown[i].state];
        if (count > 0) SN_PUSH(arena, parts, sn_text_format(arena, "%d %s", count, shown[i].words));
    }
    return sn_text_format(arena, "%d clip%s: %s", batch->clips.count, batch->clips.count == 1 ? "" : "s",
                          sn_text_join(arena, parts.items, parts.count, parts.count));
}

sn_batch_watcher sn_watch_batch(sn_batch_run_display *display) {
    *display = (sn_batch_run_display){{.is_live = sn_terminal_is_live()}, sn_clock_seconds()};
    sn_catch_interrupts();
    return sn_progress_watcher(&display->progress);
}

bool sn_end_batch(sn_arena *arena, sn_batch_run_display *display, const sn_batch *batch, bool as_json, sn_buffer *text,
                  sn_error *err) {
    sn_progress_clear(&display->progress);
    if (!as_json && text && !sn_print_text(text, err)) return false;
    say_problems(arena, batch);
    if (as_json && !sn_print_json(arena, sn_batch_to_json(arena, batch), err)) return false;
    const char *tally = tally_of(arena, batch);
    sn_duration_text duration = sn_duration_in_words(sn_clock_seconds() - display->started);
    if (batch->counts[SN_CLIP_WAITING] > 0) return sn_fail(err, SN_ERR_CANCELLED, "stopped; %s", tally);
    if (batch->counts[SN_CLIP_FAILED] > 0) return sn_fail(err, SN_ERR_INPUT, "%s (%s)", tally, duration.text);
    sn_say(arena, "%s (%s)", tally, duration.text);
    return true;
}
