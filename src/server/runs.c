#include "server/runs.h"

#include "base/background.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/process.h"
#include "base/text.h"
#include "base/thread.h"
#include "server/limits.h"

#include <limits.h>
#include <string.h>

static const double GRACE_SECONDS = 3;

typedef struct transcript {
    sn_buffer text;     /* a zero stands for each line's end */
    sn_int_list starts; /* of the lines that have ended */
    size_t next_start, scanned;
    bool is_cut;
} transcript;

typedef struct run {
    int id;
    sn_arena *arena; /* a root, which holds all of it */
    const char *title;
    sn_text_list words;
    sn_background *program;
    transcript output, log;
    bool is_running, is_cancelled;
    double deadline; /* once it is cancelled */
} run;

struct sn_runs {
    sn_mutex *mutex;
    run items[SN_MAX_RUNS];
    int count, last_id;
};

static void find_lines(transcript *lines, bool is_last) {
    sn_buffer *text = &lines->text;
    if (lines->is_cut) text->size = lines->scanned;
    if (!lines->is_cut && text->size > SN_MAX_RUN_TEXT) {
        text->size = lines->scanned = lines->next_start;
        sn_buffer_format(text, "the rest is left out, since it is past the limit of %d MB\n", SN_MAX_RUN_TEXT >> 20);
        lines->is_cut = true;
    }
    if (is_last && text->size > lines->next_start && text->data[text->size - 1] != '\n') sn_buffer_add_text(text, "\n");
    for (; lines->scanned < text->size; lines->scanned++) {
        if (text->data[lines->scanned] != '\n') continue;
        text->data[lines->scanned] = 0;
        SN_PUSH(text->arena, lines->starts, (int)lines->next_start);
        lines->next_start = lines->scanned + 1;
    }
}

static bool listen_to(void *context, sn_error *err) {
    (void)err;
    run *self = context;
    self->is_running = sn_background_listen(self->program, &self->output.text, &self->log.text);
    find_lines(&self->output, !self->is_running);
    find_lines(&self->log, !self->is_running);
    return true;
}

/* Returns how many still run. */
static int tend(sn_runs *runs) {
    int running = 0;
    sn_error out_of_memory;
    for (run *each = runs->items; each < runs->items + runs->count; each++) {
        if (!each->is_running) continue;
        bool is_heard = sn_arena_guard(each->arena, listen_to, each, &out_of_memory);
        if (!is_heard || (each->is_cancelled && sn_clock_seconds() > each->deadline))
            sn_background_stop(each->program, true);
        running += each->is_running;
    }
    return running;
}

void sn_runs_tend(sn_runs *runs) {
    sn_mutex_lock(runs->mutex);
    tend(runs);
    sn_mutex_unlock(runs->mutex);
}

static void cancel(run *self) {
    if (!self->is_running || self->is_cancelled) return;
    self->is_cancelled = true;
    self->deadline = sn_clock_seconds() + GRACE_SECONDS;
    sn_background_stop(self->program, false);
}

static void end_all(void *resource) {
    static const double LOOK_EVERY_SECONDS = 0.01;
    sn_runs *runs = resource;
    for (int i = 0; i < runs->count; i++)
        cancel(&runs->items[i]);
    double deadline = sn_clock_seconds() + GRACE_SECONDS;
    while (tend(runs) > 0 && sn_clock_seconds() < deadline)
        sn_clock_sleep(LOOK_EVERY_SECONDS);
    for (int i = 0; i < runs->count; i++)
        sn_arena_free(runs->items[i].arena);
}

sn_runs *sn_runs_new(sn_arena *arena) {
    sn_runs *runs = SN_NEW(arena, sn_runs);
    runs->mutex = sn_mutex_new(arena);
    sn_arena_defer(arena, end_all, runs);
    return runs;
}

static bool make_room(sn_runs *runs, sn_error *err) {
    if (runs->count < SN_MAX_RUNS) return true;
    for (int i = 0; i < runs->count; i++) {
        if (runs->items[i].is_running) continue;
        sn_arena_free(runs->items[i].arena);
        memmove(runs->items + i, runs->items + i + 1, (size_t)(--runs->count - i) * sizeof(run));
        return true;
    }
    return sn_fail(err, SN_ERR_LIMIT, "%d runs are under way, which is the limit; wait for one to end", SN_MAX_RUNS);
}

static bool launch(void *context, sn_error *err) {
    run *self = context;
    const char **words = SN_ARRAY(self->arena, const char *, self->words.count + 2);
    words[0] = sn_own_executable(self->arena);
    if (!words[0]) return sn_fail(err, SN_ERR_FILE, "the system does not tell where sinew lies, so it cannot be run");
    for (int i = 0; i < self->words.count; i++)
        words[i + 1] = self->words.items[i];
    self->words = (sn_text_list){0};
    self->title = sn_text_format(self->arena, "%s", self->title);
    self->program = sn_background_start(self->arena, words, err);
    return self->program;
}

int sn_runs_start(sn_runs *runs, const char *title, sn_text_list words, sn_error *err) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    if (!arena) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    run added = {0, arena, title, words, .output.text.arena = arena, .log.text.arena = arena, .is_running = true};
    sn_mutex_lock(runs->mutex);
    if (make_room(runs, err) && sn_arena_guard(arena, launch, &added, err)) {
        added.id = ++runs->last_id;
        runs->items[runs->count++] = added;
    }
    sn_mutex_unlock(runs->mutex);
    if (!added.id) sn_arena_free(arena);
    return added.id;
}

static run *find(sn_runs *runs, int id) {
    for (int i = 0; i < runs->count; i++)
        if (runs->items[i].id == id) return &runs->items[i];
    return NULL;
}

bool sn_runs_cancel(sn_runs *runs, int id) {
    sn_mutex_lock(runs->mutex);
    run *found = find(runs, id);
    if (found) cancel(found);
    sn_mutex_unlock(runs->mutex);
    return found;
}

static json_t *lines_to_json(const transcript *lines, int first) {
    json_t *list = json_array();
    for (int i = SN_MAX(first, 0); i < lines->starts.count; i++)
        json_array_append_new(list, sn_json_text((const char *)lines->text.data + lines->starts.items[i]));
    return list;
}

static const char *state_of(const run *self) {
    if (self->is_running) return "running";
    return sn_background_passed(self->program) ? "passed" : self->is_cancelled ? "cancelled" : "failed";
}

static json_t *describe(const run *self, int output_from, int log_from) {
    return json_pack("{si so ss so so}", "id", self->id, "title", sn_json_text(self->title), "state", state_of(self),
                     "output", lines_to_json(&self->output, output_from), "log", lines_to_json(&self->log, log_from));
}

json_t *sn_run_to_json(sn_runs *runs, int id, int output_from, int log_from) {
    sn_mutex_lock(runs->mutex);
    const run *found = find(runs, id);
    json_t *description = found ? describe(found, output_from, log_from) : NULL;
    sn_mutex_unlock(runs->mutex);
    return description;
}

json_t *sn_runs_to_json(sn_runs *runs) {
    json_t *list = json_array();
    sn_mutex_lock(runs->mutex);
    for (int i = 0; i < runs->count; i++)
        json_array_append_new(list, describe(&runs->items[i], INT_MAX, INT_MAX));
    sn_mutex_unlock(runs->mutex);
    return list;
}
