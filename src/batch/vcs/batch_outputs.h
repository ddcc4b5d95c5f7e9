/* Version control around the building of a batch: one check-out before it, and one taking in after it. */
#pragma once

#include "batch/batch.h"

typedef void sn_batch_builder(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings,
                              sn_batch *batch);

/* A clip whose files cannot be had fails. If version control itself fails, the batch's `failure` says so. */
void sn_build_with_vcs(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch,
                       sn_batch_builder *build);
