/* A character's root: the joint that an engine reads its travel from, and the path that belongs on it. */
#pragma once

#include "character/character.h"
#include "scene/poses.h"
#include "solve/root_path.h"

/* The joint above the hips that stands for the character's place on the ground, or SN_NONE. A node that merely holds
 * the skeleton is none, and neither is a centre of mass such as that of 3ds Max's Biped. */
int sn_find_root_joint(const sn_scene *scene, const sn_character *character);

/* These read the hips and the three long joints of each limb, in poses that have Y up. */

/* Whether the last frame repeats the pose of the first, wherever on the ground the body has got to. */
bool sn_poses_are_loop(const sn_character *character, const sn_poses *poses, double leg_length);

/* The root's path under poses that are `step` seconds apart, in metres. Travel is found in the world, so it makes no
 * difference which joint holds it. A heading of 0 faces +Z. */
sn_root *sn_character_root_path(sn_arena *arena, const sn_character *character, const sn_poses *poses, double step);
