/* The page's steps, which may also name the project's scripts, and its rigs in place of their files. */
#pragma once

#include "batch/project/project.h"
#include "engine/plan.h"

/* The steps are edited, and must last as long as the plan. */
bool sn_plan_for_page(sn_arena *arena, const sn_project *project, json_t *steps, sn_plan *out, sn_error *err);
