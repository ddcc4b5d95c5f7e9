/* Steps with their options checked and bound. A plan holds no JSON and never changes, so threads share it. */
#pragma once

#include "formats/document.h"
#include "op/options.h"

typedef struct sn_planned_step {
    const sn_op *op;
    const void *options;
} sn_planned_step;

typedef struct sn_step_file {
    const char *path;
    int step;
    bool may_be_folder;
} sn_step_file;

typedef struct sn_plan {
    SN_LIST(sn_planned_step) steps;
    sn_read_options read;
    sn_write_options write;
    SN_LIST(sn_step_file) files; /* that the steps' options name */
    bool product_only;           /* an operation that makes a product is run alone, so it saves no scene */
} sn_plan;

/* One operation, run alone. */
bool sn_plan_op(sn_arena *arena, const sn_op *op, const sn_arguments *arguments, sn_plan *out, sn_error *err);

/* A list of {"op": name, option: value, ..}, whose files are relative to `folder`. The error names the step. */
bool sn_plan_steps(sn_arena *arena, const json_t *steps, const char *folder, sn_plan *out, sn_error *err);

/* The same, for a caller that has operations of its own: `ops` has one for each step, or NULL for a step that is
 * left out. */
bool sn_plan_chosen_steps(sn_arena *arena, const json_t *steps, const sn_op *const *ops, const char *folder,
                          sn_plan *out, sn_error *err);

/* The step whose product has the extension of `output`, or SN_NONE if the output is a scene. */
int sn_plan_product_step(const sn_plan *plan, const char *output);

/* The first step that makes a product, or else the number of steps. */
int sn_plan_first_product(const sn_plan *plan);

/* Whether its last step names the files to save. */
bool sn_plan_saves_parts(const sn_plan *plan);

/* Whether the plan can make that kind of file. `output` is NULL for a job that saves nothing. */
bool sn_plan_check_output(const sn_plan *plan, const char *output, sn_error *err);
