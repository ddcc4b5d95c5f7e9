/* Tells from their recorded files which clips need building, and why. */
#pragma once

#include "batch/workers.h"

/* Makes each clip up to date, or gives it a reason. */
void sn_clips_mark_up_to_date(sn_arena *arena, sn_clip_list *clips, const sn_batch_watcher *watcher);

/* Whether a file has changed since these clips were built, confirmed or failed. */
bool sn_clips_have_changed(sn_arena *arena, sn_clip_list *clips, const sn_batch_watcher *watcher);
