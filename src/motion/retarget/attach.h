/* Adds joints to a character's skeleton. Nothing that is there moves, at rest or in any take. */
#pragma once

#include "motion/retarget/skeleton.h"

/* `scene` is the skeleton's, and the skeleton is brought up to date. These return the new joint. */

/* A leaf that has this place and rotation in the T-pose. `parent` may be SN_NONE. */
int sn_attach_joint(sn_scene *scene, sn_skeleton *skeleton, const char *name, int parent, sn_vec3 position,
                    sn_quat rotation);

/* A joint at the origin, above the hips and all else that stands with them. */
int sn_insert_root(sn_scene *scene, sn_skeleton *skeleton, const char *name);

/* What a joint that is no part of the body hangs from: the root, or else the hips' parent, or SN_NONE. */
int sn_skeleton_holder(const sn_skeleton *skeleton);
