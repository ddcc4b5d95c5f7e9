/* One primitive of a mesh as triangles, with its accessors checked against each other. */
#pragma once

#include "formats/gltf/asset.h"

typedef SN_LIST(const sn_gltf_accessor *) sn_gltf_accessor_list;

typedef struct sn_gltf_primitive {
    const sn_gltf_accessor *positions;
    const sn_gltf_accessor *normals, *colors; /* or NULL */
    sn_gltf_accessor_list uv_sets, joint_sets, weight_sets;
    sn_gltf_accessor_list morphs; /* offsets of positions; NULL for a target that moves none */
    /* Primitives may share one long array of vertices, so only those that the triangles use are listed. */
    sn_int_list vertices;
    int corner_count;
    int *corners; /* into `vertices`, three for each triangle */
} sn_gltf_primitive;

/* False for points, lines and primitives without positions. */
bool sn_gltf_primitive_has_surface(const json_t *record);

bool sn_gltf_primitive_open(sn_arena *arena, const sn_gltf_asset *asset, const json_t *record, sn_gltf_primitive *out,
                            sn_error *err);
