/* A set-up's joints and blasts, placed in a model that has its pieces. */
#pragma once

#include "setpiece/simulate/model.h"
#include "setpiece/simulate/roles.h"

bool sn_sim_add_joints(const sn_sim_stage *stage, sn_sim_model *model, sn_error *err);

/* After the bonds. If there are some and nothing is set to disturb them, it adds a blast at their foot. */
bool sn_sim_add_blasts(const sn_sim_stage *stage, sn_sim_model *model, sn_error *err);
