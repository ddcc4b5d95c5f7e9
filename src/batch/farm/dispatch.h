/* Builds a batch on a Slurm cluster that shares our disk. */
#pragma once

#include "batch/batch.h"

/* Deals the waiting clips out to a job array, follows it, and submits what lost shards have left. It cancels the jobs
 * when told to stop. If Slurm itself fails, the batch's `failure` says so. */
void sn_slurm_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch);
