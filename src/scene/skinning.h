/* Where a node's mesh is in a pose. */
#pragma once

#include "scene/scene.h"

/* `world` holds every node's matrix. Writes x, y, z for each point, and for each corner's unit normal unless
 * `normals` is NULL or the mesh has none. `morph_weights` may be NULL. */
void sn_node_deform(sn_arena *arena, const sn_scene *scene, int node, const sn_affine *world,
                    const double *morph_weights, float *points, float *normals);
