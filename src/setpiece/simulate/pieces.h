/* A scene's meshes as the pieces and obstacles of a model. */
#pragma once

#include "setpiece/simulate/model.h"
#include "setpiece/simulate/roles.h"

/* Adds them in the scene's order, and then the ground. Progress runs up to `done`. */
bool sn_sim_add_pieces(const sn_sim_stage *stage, sn_sim_model *model, double done, sn_error *err);
