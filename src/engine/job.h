/* One piece of work: an input, the steps to run on it, and where to save it. */
#pragma once

#include "engine/loading.h"
#include "engine/plan.h"

typedef struct sn_watcher {
    void *self;
    /* `done` runs from 0 to 1 over the job. Return false to cancel. May be NULL. */
    bool (*progress)(void *self, double done);
    /* Asked just before the job's files are written. May be NULL. */
    bool (*may_write)(void *self, sn_arena *arena, const sn_file_list *files, sn_error *err);
} sn_watcher;

typedef struct sn_job {
    const char *input;
    const sn_plan *plan;
    const char *output;     /* NULL saves nothing; with {take} in it, there is a file for each take */
    bool may_replace_input; /* the user named the output, so it may be a file that the job read */
    sn_watcher watcher;
    sn_fence fence;
    /* If set, the steps run on a clone of this, and `input` is only its name. It must outlive what they make of it. */
    const sn_document *start;
    /* The files that `start` was made from, which saving spares as if the job had read them. */
    const sn_input *start_files;
    int start_file_count;
    bool keeps_edits; /* the caller keeps the outcome's document, so an edit without an output is not lost */
} sn_job;

/* What a job did, as far as it got. */
typedef struct sn_outcome {
    sn_notes notes;
    SN_LIST(json_t *) results;   /* one for each step; of a step that ran for each take, {"takes": [..]} */
    sn_inputs inputs;            /* every file asked for, found or not; the job's input is first */
    sn_stamp_list outputs;       /* the job's output is first */
    const json_t *failed_check;  /* the result of a step that failed over what it found, or NULL */
    const sn_document *document; /* as the steps left it */
} sn_outcome;
