/* Compares the rig that plays a role in one file with the one that plays it in another. */
#pragma once

#include "base/map.h"
#include "cutscene/assets.h"
#include "takes/pairing.h"

typedef struct sn_cast_pair {
    const sn_scene *source_scene, *target_scene;
    const sn_asset *source, *target;
} sn_cast_pair;

/* For each of the source's nodes, in the asset's order, the target's of that name, or SN_NONE. */
int *sn_pair_asset_nodes(sn_arena *arena, const sn_cast_pair *pair);

/* Fails if either has a joint that the other lacks, or has it on another joint. */
bool sn_check_same_skeleton(sn_arena *arena, const sn_cast_pair *pair, const int *partners, sn_error *err);

/* Whether most of the source's bones are in the target, at the same length. */
bool sn_has_same_bones(sn_arena *arena, const sn_cast_pair *pair);

/* Whether the source's curves give the same pose and skin on the target. Without a mesh to go by, that is doubted of
 * a source which `was_converted` from other units or axes. */
bool sn_built_alike(const sn_cast_pair *pair, const sn_map *partners, bool was_converted);

/* The turns of a transfer, but with those of meshes and cameras set so that they lie as the source's do. */
const sn_quat *sn_turns_of_meshes(const sn_pairing *pair, const sn_quat *turns);
