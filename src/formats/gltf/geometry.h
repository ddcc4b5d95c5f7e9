/* Writes a mesh that the source does not hold, as a record without materials. */
#pragma once

#include "formats/gltf/write.h"

typedef struct sn_gltf_geometry {
    int record;                 /* SN_NONE for a mesh without triangles */
    const int *primitive_slots; /* as in sn_gltf_mesh */
    bool uses_own_joint;
} sn_gltf_geometry;

/* Unweighted points go to `own_joint`. If that is SN_NONE, no weights are written. */
sn_gltf_geometry sn_gltf_write_geometry(sn_gltf_writer *writer, const sn_mesh *mesh, int own_joint);
