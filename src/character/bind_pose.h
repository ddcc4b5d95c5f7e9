/* The pose in which a scene's skins were bound. The nodes' own values are often just a frame of some clip. */
#pragma once

#include "scene/hierarchy.h"

/* One pose as in a pose buffer, or NULL without a skin. Nodes that no skin names ride on their parents as at rest. */
const sn_trs *sn_bind_pose(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree);
