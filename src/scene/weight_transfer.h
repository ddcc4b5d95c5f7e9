/* Skins a mesh like others that lie in the same place. */
#pragma once

#include "scene/mesh.h"

typedef struct sn_weight_donor {
    const sn_mesh *mesh; /* with weights */
    const int *joints;   /* the new joint for each of its own */
} sn_weight_donor;

/* Each point takes the weights of the nearest place on any donor, the largest four. `furthest` receives the greatest
 * distance of a point from there. At least one donor has a face. */
const sn_mesh *sn_mesh_weighted_like(sn_arena *arena, const sn_mesh *mesh, const sn_weight_donor *donors,
                                     int donor_count, double *furthest);
