/* `sinew humanik`: stores a character definition that Maya and MotionBuilder read. */
#pragma once

#include "op/op.h"

extern const sn_op sn_humanik_op;

/* For a file that goes to one of those programs: adds a definition if it has a humanoid and none yet. */
void sn_step_offer_humanik(sn_step *step);
