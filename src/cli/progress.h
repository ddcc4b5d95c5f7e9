/* A batch's progress on standard error: a bar on a terminal, and a line now and then in a log. */
#pragma once

#include "batch/workers.h"

/* Start one as {.is_live = sn_terminal_is_live()}. */
typedef struct sn_progress_display {
    bool is_live;
    double started, last_shown; /* seconds */
    int drawn_width;
} sn_progress_display;

void sn_progress_show(sn_progress_display *display, sn_batch_progress progress);

/* Shows the progress there, and stops the work at Ctrl-C. */
sn_batch_watcher sn_progress_watcher(sn_progress_display *display);

/* Takes the bar off the screen. */
void sn_progress_clear(sn_progress_display *display);

typedef struct sn_duration_text {
    char text[32];
} sn_duration_text;

/* "0.4 s", "12 s", "3 min 20 s", "2 h 05 min" */
sn_duration_text sn_duration_in_words(double seconds);
