/* The page's steps, which may also name the project's scripts, and its rigs in place of their files. */
#pragma once

#include "server/workspace.h"

/* The rig files that the steps up to this state have named, the latest first. A scene remembers only their names. */
sn_text_list sn_state_rig_files(sn_arena *arena, const sn_state *state);

/* Fills the state's plan. The steps are edited, and must last as long. */
bool sn_plan_state(sn_state *state, const sn_project *project, json_t *steps, sn_error *err);
