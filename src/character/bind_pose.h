/* Poses that a file states for some of its nodes. The others keep their rest place on the nearest of those above. */
#pragma once

#include "scene/hierarchy.h"

/* The pose in which the skins were bound, as in a pose buffer. NULL without a skin. */
const sn_trs *sn_bind_pose(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree);

/* The T-pose of a HumanIK definition, which may be NULL. NULL unless it is locked. */
const sn_trs *sn_humanik_pose(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                              const sn_humanik *definition);
