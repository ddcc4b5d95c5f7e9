#include "cli/progress.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "cli/console.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 24, STATUS_SIZE = 96, SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600 };

static const double SECONDS_BETWEEN_BARS = 0.1, SECONDS_BETWEEN_LINES = 5, SECONDS_WORTH_A_DECIMAL = 10;

sn_duration_text sn_duration_in_words(double seconds) {
    sn_duration_text words;
    int whole = (int)fmin(round(seconds), INT32_MAX);
    if (whole < SECONDS_PER_MINUTE)
        snprintf(words.text, sizeof words.text, "%.*f s", seconds < SECONDS_WORTH_A_DECIMAL, seconds);
    else if (whole < SECONDS_PER_HOUR)
        snprintf(words.text, sizeof words.text, "%d min %02d s", whole / SECONDS_PER_MINUTE,
                 whole % SECONDS_PER_MINUTE);
    else
        snprintf(words.text, sizeof words.text, "%d h %02d min", whole / SECONDS_PER_HOUR,
                 whole % SECONDS_PER_HOUR / SECONDS_PER_MINUTE);
    return words;
}

static void format_status(char status[STATUS_SIZE], sn_batch_progress progress, double elapsed) {
    int used = snprintf(status, STATUS_SIZE, "%d/%d", progress.done, progress.total);
    if (progress.failed > 0)
        used += snprintf(status + used, (size_t)(STATUS_SIZE - used), ", %d failed", progress.failed);
    if (progress.done == 0) return;
    double left = elapsed / progress.done * (progress.total - progress.done);
    snprintf(status + used, (size_t)(STATUS_SIZE - used), ", %s left", sn_duration_in_words(left).text);
}

/* Spaces wipe the line before, since not every terminal knows the escape for that. */
static void draw_bar(sn_progress_display *display, sn_batch_progress progress, const char *status) {
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)progress.done * BAR_WIDTH / (size_t)progress.total);
    int status_width = SN_MAX(0, display->drawn_width - (int)strlen("[] ") - BAR_WIDTH);
    display->drawn_width = sn_show("\r[%s] %-*s", bar, status_width, status) - 1;
}

void sn_progress_show(sn_progress_display *display, sn_batch_progress progress) {
    double now = sn_clock_seconds();
    if (progress.done == 0) display->started = display->last_shown = now;
    bool is_due = now - display->last_shown >= (display->is_live ? SECONDS_BETWEEN_BARS : SECONDS_BETWEEN_LINES);
    if (!is_due && !(display->is_live && progress.done <= 1)) return;

    display->last_shown = now;
    char status[STATUS_SIZE];
    format_status(status, progress, now - display->started);
    if (display->is_live)
        draw_bar(display, progress, status);
    else
        sn_show("%s\n", status);
}

void sn_progress_clear(sn_progress_display *display) {
    if (display->drawn_width > 0) sn_show("\r%*s\r", display->drawn_width, "");
    display->drawn_width = 0;
}

static void show_progress(void *display, sn_batch_progress progress) {
    sn_progress_show(display, progress);
}

static bool is_interrupted(void *display) {
    (void)display;
    return sn_interrupted();
}

sn_batch_watcher sn_progress_watcher(sn_progress_display *display) {
    return (sn_batch_watcher){display, show_progress, is_interrupted};
}
