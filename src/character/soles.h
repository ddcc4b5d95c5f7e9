/* Where a character's feet meet the ground. */
#pragma once

#include "character/stance.h"

/* Moves a T-pose to stand on the origin, and measures its soles. */
void sn_stand_on_soles(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance, sn_trs *t_pose,
                       sn_sole soles[2]);
