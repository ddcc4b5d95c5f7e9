/* Making one pose of a surveyed skeleton. */
#pragma once

#include "character/survey.h"

/* A pose with these world rotations from the hips down. `anchors` as in sn_character. */
sn_trs *sn_pose_lay_out(const sn_survey *survey, int hips, const sn_quat *rotations, const int *anchors);

/* Turns a joint about itself, with all that hangs from it. */
void sn_pose_turn(const sn_hierarchy *tree, sn_trs *pose, int joint, sn_quat rotation);
