/* A mesh's weights as glTF wants them: sets of four, each joint once, the largest first, adding up to 1. */
#pragma once

#include "base/notes.h"
#include "formats/gltf/accessor.h"
#include "scene/mesh.h"

enum { SN_GLTF_MOST_INFLUENCES = 4 * SN_GLTF_SET_SIZE };

typedef struct sn_gltf_weights {
    int width;                /* influences for each point: a whole number of sets */
    sn_influence *influences; /* point after point, filled up with zeros */
    bool uses_own_joint;
} sn_gltf_weights;

/* Points of faces that have no weight go to `own_joint`. */
sn_gltf_weights sn_gltf_weights_of(sn_arena *arena, const sn_mesh *mesh, int own_joint, sn_notes *notes);
