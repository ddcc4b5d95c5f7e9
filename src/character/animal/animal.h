/* The stages that map and pose an animal, in the order in which they run. */
#pragma once

#include "character/stance.h"

/* Fills the legs, if the skeleton stands as an animal does. `is_stated` if its user says so: any standing pair of legs
 * then counts. It looks under `within`, or everywhere for SN_NONE. `as_humanoid` is what sn_find_limbs found, or NULL.
 */
bool sn_find_animal_legs(const sn_survey *survey, int within, bool is_stated, const sn_joint_map *as_humanoid,
                         sn_joint_map *map);

/* Which pose stands, given the legs and the hips. `pose_file` is as for sn_characterize_posed. */
bool sn_animal_stance(const sn_survey *survey, const sn_joint_map *map, const sn_scene *pose_file, sn_stance *out,
                      sn_error *err);

/* Upright and facing +Z, but not yet on the floor. */
sn_trs *sn_build_standing_pose(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance);

/* Spine, neck, head and tail. */
void sn_find_animal_trunk(const sn_survey *survey, const sn_trs *standing, sn_joint_map *map);

/* Evens out a pose that was made from motion, stands any pose on the origin, and measures the soles of the legs. */
void sn_settle_animal(const sn_survey *survey, const sn_stance *stance, sn_trs *standing, sn_character *character);
