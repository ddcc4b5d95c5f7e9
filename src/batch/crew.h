/* Builds clips in worker processes, so that a crash or a time-out costs one clip. */
#pragma once

#include "batch/batch.h"

/* Builds the batch's waiting clips. If it has a log, they go there and into the recipe's record as they end. */
void sn_crew_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch);
