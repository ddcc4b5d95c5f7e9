/* Where a node's mesh is in a pose. */
#pragma once

#include "scene/scene.h"

/* The two shapes of a morph that a weight blends. NULL stands for the mesh as it is. */
typedef struct sn_morph_blend {
    const sn_morph_shape *from, *to;
    double share; /* of the second; past the ends it goes on along the outermost pair */
} sn_morph_blend;

sn_morph_blend sn_morph_blend_at(const sn_morph *morph, double weight);

/* `world` holds every node's matrix. Writes x, y, z for each point, and for each corner's unit normal unless
 * `normals` is NULL or the mesh has none. `morph_weights` may be NULL. */
void sn_node_deform(sn_arena *arena, const sn_scene *scene, int node, const sn_affine *world,
                    const double *morph_weights, float *points, float *normals);
