#include "cli/batch_watch.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/console.h"

/* Files are polled, since network drives send no word of changes. A look takes at most a tenth of the time. */
static const double LEAST_PAUSE_SECONDS = 0.25, PAUSE_PER_LOOK = 9;

typedef struct watch {
    const char *recipe_path;
    sn_batch_settings settings;
    sn_batch_run_display *display;
    sn_error refusal; /* the latest, so that each is said once */
} watch;

static bool is_stopped(const watch *self) {
    return self->settings.watcher.wants_to_stop(self->settings.watcher.self);
}

static void say_refusal(sn_arena *arena, watch *self, const sn_error *refusal) {
    if (sn_text_equal(refusal->message, self->refusal.message)) return;
    self->refusal = *refusal;
    sn_say(arena, "sinew: %s", refusal->message);
    sn_send_event(self->display, "refused", "error", refusal->message);
}

/* After a refusal any sound state is a change, so that the user sees that it is mended. */
static void wait_for_change(sn_arena *arena, watch *self, sn_batch *last) {
    sn_say(arena, "watching for changes; Ctrl-C ends it");
    sn_send_event(self->display, "watching", NULL, NULL);
    double pause = LEAST_PAUSE_SECONDS;
    for (bool changed = false; !changed;) {
        sn_clock_sleep(pause);
        if (is_stopped(self)) return;
        double started = sn_clock_seconds();
        sn_error refusal;
        if (sn_batch_has_changed(arena, self->recipe_path, &self->settings, last, &changed, &refusal))
            changed |= self->refusal.status != SN_OK;
        else
            say_refusal(arena, self, &refusal);
        double took = sn_clock_seconds() - started;
        pause = SN_MAX(LEAST_PAUSE_SECONDS, PAUSE_PER_LOOK * took);
    }
}

bool sn_watch_batch(const char *recipe_path, sn_batch_settings settings, sn_batch_run_display *display, sn_error *err) {
    watch self = {recipe_path, settings, display};
    for (bool is_first = true; !is_stopped(&self); is_first = false) {
        sn_arena *arena = sn_arena_child(display->arena);
        sn_batch batch = {0};
        display->started = sn_clock_seconds();
        self.refusal = (sn_error){0};
        if (!sn_batch_run(arena, recipe_path, &self.settings, &batch, err)) {
            if (is_first) return false;
            say_refusal(arena, &self, err);
        } else if (!sn_end_batch(arena, display, &batch, false, NULL, err)) {
            sn_say(arena, "%s", err->message);
        }
        self.settings.force = false;
        if (!is_stopped(&self)) wait_for_change(arena, &self, &batch);
        sn_arena_free(arena);
    }
    return true;
}
