/* Where a character's feet meet the ground. */
#pragma once

#include "character/stance.h"

/* The height of the lowest point of the skin, in the bind pose. */
double sn_lowest_skin(const sn_survey *survey, sn_vec3 up);

/* Moves a T-pose to stand on the origin, and measures its soles. */
void sn_stand_on_soles(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance, sn_trs *t_pose,
                       sn_sole soles[2]);
