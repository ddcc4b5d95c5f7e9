/* Brings any reference pose to the one T-pose in which two characters can be compared. */
#pragma once

#include "character/stance.h"

/* Its height is not settled: sn_stand_on_soles does that. `anchors` as in sn_character. */
sn_trs *sn_build_t_pose(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance, const int *anchors);
