/* What a batch says when it ends. */
#pragma once

#include "batch/batch.h"

/* Each distinct warning once, up to a screenful, and then every failure. */
void sn_say_batch_problems(sn_arena *arena, const sn_batch *batch);

/* "9 clips: 6 built, 2 up to date, 1 failed" */
const char *sn_batch_tally(sn_arena *arena, const sn_batch *batch);
