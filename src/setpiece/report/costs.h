/* What one asset costs a game. docs/levels.md says how each figure is reckoned. */
#pragma once

#include "setpiece/asset/census.h"
#include "setpiece/level/pack.h"

enum { SN_MOST_LODS = 16 }; /* any further ones count as the last */

typedef struct sn_asset_costs {
    sn_asset_census census;
    int lod_count;                   /* 0 if it has none */
    int64_t triangles[SN_MOST_LODS]; /* drawn at each LOD; the first also without any */
    bool is_skinned;
    int64_t geometry_bytes, animation_bytes, collision_bytes;
    int64_t still_bytes; /* of one static model */
    int animated_bodies;
    int hulls, hull_vertices, mesh_shapes, mesh_vertices;
} sn_asset_costs;

/* The pack is compressed. */
sn_asset_costs sn_asset_costs_of(sn_arena *arena, const struct sn_document *asset, const sn_pack *pack);
