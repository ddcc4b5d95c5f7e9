/* Puts a posed character's root joint under it. */
#pragma once

#include "motion/retarget/acting.h"

/* Where travel goes once the settings have met the two skeletons. */
sn_travel sn_travel_of(const sn_retarget_plan *plan);

/* Sets the root in every frame. The poses must hold the body. */
void sn_place_root(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, const sn_poses *poses);
