/* Slurm's command line: sbatch, squeue and scancel. A run's jobs share a name, and are found by it. */
#pragma once

#include "base/list.h"

typedef struct sn_slurm {
    const char *sbatch, *squeue, *scancel;
    const char *name;
} sn_slurm;

typedef struct sn_slurm_array {
    sn_int_list tasks;
    sn_text_list options;   /* the user's, with or without their dashes */
    const char *log_folder; /* gets <task>.log */
    sn_text_list script;    /* its path and its arguments */
} sn_slurm_array;

typedef struct sn_slurm_task {
    const char *job;
    int number;
    const char *state, *reason; /* such as "PENDING" and "Resources" */
    bool has_ended;
} sn_slurm_task;

typedef SN_LIST(sn_slurm_task) sn_slurm_tasks;

bool sn_slurm_open(sn_arena *arena, const char *name, sn_slurm *out, sn_error *err);

/* Returns the job's number, or NULL. */
const char *sn_slurm_submit(sn_arena *arena, const sn_slurm *slurm, const sn_slurm_array *array, sn_error *err);

/* Slurm forgets a task some minutes after it has ended. */
bool sn_slurm_list(sn_arena *arena, const sn_slurm *slurm, sn_slurm_tasks *out, sn_error *err);

bool sn_slurm_cancel(sn_arena *arena, const sn_slurm *slurm, sn_error *err);
