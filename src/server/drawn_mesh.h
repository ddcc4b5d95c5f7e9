/* A node's mesh as a graphics card takes it: vertices with all their values, and triangles in runs of one material. */
#pragma once

#include "scene/scene.h"

typedef struct sn_drawn_mesh {
    const sn_node *node;
    const sn_mesh *mesh;  /* without a skin, it has the geometric transform in it */
    const float *normals; /* for each corner */
    /* If set, the joint after the skin's own stands for the node, which the points without weights follow. */
    bool is_skinned;
    sn_int_list corners; /* one for each vertex */
    uint32_t *indices;
    int index_count;
    int *group_starts; /* among the indices: for each material, then for the faces with none, then the end */
} sn_drawn_mesh;

sn_drawn_mesh sn_drawn_mesh_of(sn_arena *arena, const sn_node *node);

/* The arrays that web/src/api.ts lists. */
bool sn_drawn_mesh_bytes(sn_arena *arena, const sn_drawn_mesh *drawn, sn_bytes *out, sn_error *err);

/* Changes whenever those would. */
uint64_t sn_drawn_mesh_hash(const sn_drawn_mesh *drawn);
