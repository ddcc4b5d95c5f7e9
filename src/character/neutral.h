/* What a skeleton's motion says about its neutral pose, for files that hold none or a careless one. */
#pragma once

#include "character/stance.h"

/* World rotations for a trunk that stands straight, along +Y and facing +Z, with all else in its mean pose. */
sn_quat *sn_neutral_rotations(const sn_survey *survey, const sn_joint_map *map);

/* The axis about which a limb's middle joint bends, in its upper joint's frame. Its length is the sine of a typical
 * bend, so it is short when the poses hardly show one. */
sn_vec3 sn_mean_hinge(const sn_poses *poses, const sn_limb *limb);

/* The mean direction of a forearm, in its hand's frame. */
sn_vec3 sn_mean_forearm(const sn_poses *poses, const sn_limb *arm);

/* The direction of `up` in a foot's or toe's frame while the foot stands. False if the motion does not show it. */
bool sn_standing_up(const sn_survey *survey, const sn_limb legs[2], sn_side side, int joint, sn_vec3 up,
                    sn_vec3 *local_up);
