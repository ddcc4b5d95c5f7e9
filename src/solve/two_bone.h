/* Inverse kinematics for an arm or a leg. */
#pragma once

#include "math/vec.h"

typedef struct sn_two_bone {
    sn_vec3 middle, end;
} sn_two_bone;

/* Places a limb so that it ends at `goal`, or as near as its bones allow. The middle joint moves out towards `bend`,
 * a direction that need be neither of unit length nor square to the limb. */
sn_two_bone sn_two_bone_solve(sn_vec3 root, sn_vec3 goal, double upper_length, double lower_length, sn_vec3 bend);
