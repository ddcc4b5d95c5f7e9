/* Puts a simulation's record into the take, as keys and events. */
#pragma once

#include "setpiece/simulate/collapse.h"
#include "setpiece/simulate/roles.h"

/* `frames` has at least those that were recorded. Returns how many pieces move, or SN_NONE on failure. */
int sn_sim_key_pieces(const sn_sim_stage *stage, const sn_sim_model *model, const sn_collapse *record, sn_frames frames,
                      sn_error *err);

/* Every blast and snap, and the breaks and impacts that stand out, in place of those of an earlier run. Returns a new
 * reference to their list, with places and sizes. */
json_t *sn_sim_tag_events(const sn_sim_stage *stage, const sn_sim_model *model, const sn_collapse *record);
