/* Steps that come from a front end, not from a recipe. They may name a project's scripts, and its rigs. */
#pragma once

#include "batch/project/project.h"
#include "engine/plan.h"

/* Whether a step's file is a rig, of which a scene remembers only the name. */
bool sn_is_rig_file(const char *path);

/* `rig_files` go to the steps that take some and name none. The steps are edited, and must last as long as the plan. */
bool sn_plan_loose_steps(sn_arena *arena, const sn_project *project, json_t *steps, sn_text_list rig_files,
                         sn_plan *out, sn_error *err);
