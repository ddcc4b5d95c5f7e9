/* `sinew batch --watch`. */
#pragma once

#include "cli/batch_summary.h"

/* Runs the recipe, and again after each change, until it is stopped. Fails only if the first run is refused. */
bool sn_watch_batch(const char *recipe_path, sn_batch_settings settings, sn_batch_run_display *display, sn_error *err);
