/* Mirrors the channels of single nodes, whatever their axes. */
#pragma once

#include "animate/pose/pose.h"
#include "character/symmetry.h"

typedef struct sn_pose_mirror sn_pose_mirror;

sn_pose_mirror *sn_pose_mirror_new(const sn_desk *desk);

/* The knob that shows this one's image: its twin node's, or `smile_R` for `smile_L`. NULL if there is none. */
const sn_knob *sn_mirrored_knob(sn_pose_mirror *mirror, const sn_knob *knob);

/* The value's image, for that knob. */
sn_pose_value sn_mirrored_value(const sn_pose_mirror *mirror, const sn_pose_value *value, const sn_knob *image);
