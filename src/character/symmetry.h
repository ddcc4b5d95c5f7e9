/* How a skeleton's two sides answer to each other, whatever its joint axes: all that mirroring a pose needs. */
#pragma once

#include "character/sides.h"

typedef struct sn_symmetry {
    const int *twins;     /* as sn_pair_nodes_by_shape leaves them: the node itself in the middle, or SN_NONE */
    const sn_quat *flips; /* for each node, see sn_mirrored_rotation */
    sn_vec3 normal;       /* of the plane that parts the sides at rest, in canonical space */
} sn_symmetry;

/* `character` may be NULL, and then the rest pose has to be about symmetric. */
sn_symmetry sn_symmetry_of(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                           const sn_character *character);

/* The world rotation that makes a node the image of its twin, in a mirror with any unit normal. */
static inline sn_quat sn_mirrored_rotation(const sn_symmetry *symmetry, int node, sn_quat of_twin, sn_vec3 normal) {
    return sn_q_mul(sn_q_mul(sn_q(normal.x, normal.y, normal.z, 0), of_twin), symmetry->flips[node]);
}

/* The image of a vector along the twin's axes, along the node's own. */
static inline sn_vec3 sn_mirrored_local(const sn_symmetry *symmetry, int node, sn_vec3 of_twin) {
    return sn_v3_scale(sn_q_unrotate(symmetry->flips[node], of_twin), -1);
}
