/* Pairs the nodes of two scenes by name. */
#pragma once

#include "scene/scene.h"

/* For each node of `scene`, the node of `other` with its name, or SN_NONE. The exact name comes first, then one under
 * any namespace and in any letter case. A joint wins over a mesh. `eligible` marks the nodes of `other` that may be
 * chosen; NULL means all. */
int *sn_find_namesakes(sn_arena *arena, const sn_scene *scene, const sn_scene *other, const bool *eligible);
