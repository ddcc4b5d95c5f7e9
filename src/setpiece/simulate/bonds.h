/* Finds where pieces touch, from their own surfaces. */
#pragma once

#include "setpiece/simulate/model.h"

/* Bonds each two pieces that touch and have a strength, and each anchored one to the obstacles that it touches. Pieces
 * that a joint links, or that follow different paths, are not bonded. */
void sn_sim_find_bonds(sn_arena *arena, sn_sim_model *model);
