/* Cuts a character down to what an engine's animation file needs. */
#pragma once

#include "scene/scene.h"

/* Leaves the tree that holds `hips`, without meshes or cameras. The bind pose would go with the skin, so the joints
 * from the hips down take its rotations as their rest pose; the takes must key those rotations themselves. */
void sn_keep_bare_skeleton(sn_scene *scene, int hips);
