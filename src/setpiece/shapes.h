/* A scene's meshes as solids, and solids as meshes. */
#pragma once

#include "geom/shell.h"
#include "scene/scene.h"

/* The node's mesh, with its geometric transform, taken through `change`. Points at one place become one. */
sn_shell sn_node_shell(sn_arena *arena, const sn_node *node, const sn_affine *change);

/* With flat normals. */
const sn_mesh *sn_mesh_of_shell(sn_arena *arena, const char *name, const sn_shell *shell);

/* Each node's matrix at rest, from its own numbers to canonical metres. */
sn_affine *sn_canonical_rest(sn_arena *arena, const sn_scene *scene);
