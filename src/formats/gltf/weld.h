/* Polygons as glTF draws them: for each material slot, triangles over vertices that equal corners share. */
#pragma once

#include "base/list.h"
#include "scene/mesh.h"

/* Where a vertex's attributes lie in its row of numbers; SN_NONE for those that the mesh lacks. */
typedef struct sn_gltf_layout {
    int normal, color, uv_sets;
    int width;
} sn_gltf_layout;

typedef struct sn_gltf_surface {
    int slot;
    sn_int_list indices; /* three for each triangle */
    sn_int_list points;  /* the mesh's point at each vertex */
    sn_buffer rows;      /* floats: unit normals, colours from 0 to 1, and v falling from the top */
} sn_gltf_surface;

typedef struct sn_gltf_surfaces {
    sn_gltf_layout layout;
    SN_LIST(sn_gltf_surface) list; /* by rising slot; none is empty */
} sn_gltf_surfaces;

sn_gltf_surfaces sn_gltf_weld(sn_arena *arena, const sn_mesh *mesh);
