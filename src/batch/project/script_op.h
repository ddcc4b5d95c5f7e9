/* Runs a script as a step: headless, with its options as arguments, and never through a shell. */
#pragma once

#include "batch/project/script.h"
#include "engine/plan.h"

/* Fills in `op` from the rest of the script. The first line of `help` is its summary. */
void sn_script_make_op(sn_arena *arena, sn_script *script, const char *name, const char *help);

/* NULL for an operation of sinew's own. */
const sn_script *sn_script_of(const sn_op *op);

/* A new plan needs this before it runs. It finds the program of each script, which is to run in `folder`. */
bool sn_plan_ready_scripts(sn_arena *arena, const sn_project *project, const char *folder, sn_plan *plan,
                           sn_error *err);
