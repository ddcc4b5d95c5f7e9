#include "batch/run_log.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/record.h"
#include "engine/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1, RUNS_KEPT = 20, MOST_DIGITS = 9, MS_PER_SECOND = 1000 };

struct sn_run_log {
    sn_arena *arena;
    const sn_recipe *recipe;
    const sn_batch_settings *settings;
    const char *log_path, *report_path; /* NULL in a dry run */
    sn_journal *file;                   /* or NULL */
    sn_date_text date;
    double started, took; /* seconds */
};

/* 0 for a file that is no run's. */
static long number_of_run(const char *name) {
    size_t digits = strspn(name, "0123456789");
    bool is_ours = sn_text_equal(name + digits, ".log") || sn_text_equal(name + digits, ".json");
    return is_ours && digits <= MOST_DIGITS ? strtol(name, NULL, 10) : 0;
}

static void open_files(sn_run_log *log) {
    sn_arena *arena = log->arena;
    const char *folder = sn_record_path(arena, log->recipe, ".runs");
    sn_text_list names = {0};
    sn_error err;
    sn_folder_list(arena, folder, false, &names, &err);
    long number = 1;
    for (int i = 0; i < names.count; i++)
        number = SN_MAX(number, number_of_run(names.items[i]) + 1);
    for (int i = 0; i < names.count; i++) {
        long earlier = number_of_run(names.items[i]);
        if (earlier > 0 && earlier <= number - RUNS_KEPT) sn_file_remove(sn_path_join(arena, folder, names.items[i]));
    }
    log->log_path = sn_text_format(arena, "%s/%06ld.log", folder, number);
    log->report_path = sn_text_format(arena, "%s/%06ld.json", folder, number);
    log->file = sn_journal_open(arena, log->log_path, &err);
}

static json_t *rounded(double seconds) {
    return sn_json_number(round(seconds * MS_PER_SECOND) / MS_PER_SECOND);
}

static void add_line(const sn_run_log *log, sn_buffer *lines, const char *word, const char *text) {
    sn_buffer time = {.arena = lines->arena};
    sn_buffer_add_fixed(&time, sn_clock_seconds() - log->started, 3);
    sn_buffer_format(lines, "%9s %s: %s\n", sn_buffer_text(&time), word, sn_text_printable(lines->arena, text));
}

static void add_notes(const sn_run_log *log, sn_buffer *lines, const sn_notes *notes) {
    for (int i = 0; i < notes->list.count; i++)
        add_line(log, lines, sn_note_kind_name(notes->list.items[i].kind), notes->list.items[i].text);
}

static void write_lines(const sn_run_log *log, const sn_buffer *lines) {
    sn_error stops_nothing;
    if (log->file) sn_journal_add(log->file, sn_buffer_bytes(lines), &stops_nothing);
}

/* Takes the object, and adds its members without the braces. A long report is thus never held as a tree. */
static void add_members(sn_buffer *out, json_t *object) {
    sn_arena *scratch = sn_arena_child(out->arena);
    sn_buffer text = {.arena = scratch};
    sn_json_write(&text, sn_json_own(scratch, object), false);
    sn_buffer_add(out, text.data + 1, text.size - 2);
    sn_arena_free(scratch);
}

static sn_buffer begin_event(sn_arena *arena, const char *name, json_t *members) {
    sn_buffer event = {.arena = arena};
    sn_buffer_format(&event, "{\"event\":\"%s\",", name);
    add_members(&event, members);
    return event;
}

static void send_event(const sn_run_log *log, sn_buffer *event) {
    const sn_batch_watcher *watcher = &log->settings->watcher;
    sn_buffer_add_text(event, "}\n");
    if (watcher->event) watcher->event(watcher->self, sn_buffer_bytes(event));
}

sn_run_log *sn_run_log_start(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings,
                             const sn_batch *batch) {
    sn_run_log *log = SN_NEW(arena, sn_run_log);
    *log = (sn_run_log){arena, recipe, settings, .date = sn_clock_date(), .started = sn_clock_seconds()};
    if (!settings->dry_run) open_files(log);
    int total = batch->counts[SN_CLIP_WAITING];
    sn_buffer lines = {.arena = arena};
    add_line(log, &lines, "start",
             sn_text_format(arena, "%s at %s with sinew " SN_VERSION "; %d of %d to build", recipe->path,
                            log->date.text, total, batch->clips.count));
    write_lines(log, &lines);
    sn_buffer event =
        begin_event(arena, "start",
                    json_pack("{si so si si so so}", "version", REPORT_VERSION, "recipe", sn_json_text(recipe->path),
                              "total", total, "up_to_date", batch->counts[SN_CLIP_UP_TO_DATE], "log",
                              sn_json_text(log->log_path), "report", sn_json_text(log->report_path)));
    send_event(log, &event);
    return log;
}

void sn_run_log_clip(sn_run_log *log, const sn_clip *clip, const char *results, double seconds) {
    sn_arena *scratch = sn_arena_child(log->arena);
    sn_buffer lines = {.arena = scratch};
    if (clip->state == SN_CLIP_FAILED)
        add_line(log, &lines, "failed", sn_clip_error_with_place(scratch, clip));
    else
        add_line(log, &lines, "built",
                 sn_text_format(scratch, "%s in %.0f ms (%s)", clip->input, seconds * MS_PER_SECOND,
                                clip->reason ? clip->reason : "asked for"));
    add_notes(log, &lines, &clip->notes);
    write_lines(log, &lines);
    if (log->settings->watcher.event) {
        json_t *entry = sn_clip_to_json(clip);
        json_object_set_new(entry, "seconds", rounded(seconds));
        sn_buffer event = begin_event(scratch, "clip", entry);
        sn_buffer_format(&event, ",\"results\":%s", results ? results : "null");
        send_event(log, &event);
    }
    sn_arena_free(scratch);
}

void sn_run_log_progress(sn_run_log *log, sn_batch_progress progress, const sn_working_list *working) {
    sn_arena *scratch = sn_arena_child(log->arena);
    json_t *clips = json_array();
    for (int i = 0; i < working->count; i++)
        json_array_append_new(clips, json_pack("{so so}", "input", sn_json_text(working->items[i].input), "done",
                                               sn_json_number(working->items[i].done)));
    sn_buffer event = begin_event(scratch, "progress",
                                  json_pack("{si si si so}", "total", progress.total, "done", progress.done, "failed",
                                            progress.failed, "working", clips));
    send_event(log, &event);
    sn_arena_free(scratch);
}

/* A clip to a line. The members go between braces. */
static void add_report(const sn_run_log *log, sn_buffer *out, const sn_batch *batch) {
    json_t *head = json_pack("{si so ss so}", "version", REPORT_VERSION, "recipe", sn_json_text(log->recipe->path),
                             "started", log->date.text, "seconds", rounded(log->took));
    json_object_update_new(head, sn_batch_totals(batch));
    add_members(out, head);
    sn_buffer_add_text(out, ",\"clips\":[");
    for (int i = 0; i < batch->clips.count; i++) {
        sn_buffer_add_text(out, i ? ",\n{" : "\n{");
        add_members(out, sn_clip_to_json(&batch->clips.items[i]));
        sn_buffer_add_text(out, "}");
    }
    sn_buffer_add_text(out, "]");
}

static void save_report(const sn_run_log *log, sn_arena *scratch, sn_batch *batch) {
    sn_buffer report = {.arena = scratch};
    sn_buffer_add_text(&report, "{");
    add_report(log, &report, batch);
    sn_buffer_add_text(&report, "}\n");
    sn_error err;
    if (!sn_files_write(scratch, &(sn_file){log->report_path, sn_buffer_bytes(&report)}, 1, &err))
        sn_notes_add(&batch->notes, SN_NOTE_WARNING, "%s", err.message);
}

static void send_report(const sn_run_log *log, sn_arena *scratch, const sn_batch *batch) {
    sn_buffer event = {.arena = scratch};
    sn_buffer_add_text(&event, "{\"event\":\"end\",");
    add_report(log, &event, batch);
    size_t kept = 0;
    for (size_t i = 0; i < event.size; i++)
        if (event.data[i] != '\n') event.data[kept++] = event.data[i];
    event.size = kept;
    send_event(log, &event);
}

void sn_run_log_end(sn_run_log *log, sn_batch *batch) {
    log->took = sn_clock_seconds() - log->started;
    sn_arena *scratch = sn_arena_child(log->arena);
    if (log->report_path) save_report(log, scratch, batch);
    sn_arena_free(scratch);
    scratch = sn_arena_child(log->arena);
    sn_buffer lines = {.arena = scratch};
    add_notes(log, &lines, &batch->notes);
    if (batch->failure) add_line(log, &lines, "error", batch->failure);
    add_line(log, &lines, "end", sn_batch_tally(scratch, batch, "left for the next run"));
    write_lines(log, &lines);
    if (log->settings->watcher.event) send_report(log, scratch, batch);
    sn_arena_free(scratch);
}
