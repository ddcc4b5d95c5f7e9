/* Takes nodes out of the middle of a tree. */
#pragma once

#include "scene/scene.h"

/* For each node, whether it never differs from its parent, so that dissolving it changes no key. */
bool *sn_scene_idle_nodes(sn_arena *arena, const sn_scene *scene);

/* Removes the marked nodes, on which no point of a skin may have weight. Their children go to the nearest node above
 * that stays, and keep their place in the world; those under a node that is not idle are keyed on every frame for that.
 * Fails on a node whose scale is uneven or animated, since its children could not make up for it. */
bool sn_scene_dissolve_nodes(sn_scene *scene, const bool *removed, sn_error *err);
