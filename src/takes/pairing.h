/* Two scenes in one space that hold the same skeleton, however differently: what `merge` knows before it moves takes.
 */
#pragma once

#include "base/notes.h"
#include "scene/hierarchy.h"
#include "takes/match.h"

typedef struct sn_paired_scene {
    sn_scene *scene;
    sn_hierarchy tree;
    const sn_trs *rest;      /* as in a pose buffer */
    const sn_trs *reference; /* the bind pose, or else the rest pose again */
    const int *above;        /* each node's nearest ancestor that has a partner, or SN_NONE */
} sn_paired_scene;

typedef struct sn_pairing {
    sn_arena *arena;
    sn_match match;
    sn_paired_scene source, target;
    const bool *moves, *slides; /* of the source's nodes: whose transform, and whose translation, changes in a take */
} sn_pairing;

sn_pairing sn_pair_scenes(sn_arena *arena, sn_scene *source, sn_scene *target, sn_match match);

/* The way from a node's parent to it in both reference poses, in the world. */
typedef struct sn_bone_pair {
    sn_vec3 source, target;
} sn_bone_pair;

/* False unless the target's node ends a rigid bone of some length that both skeletons have. */
bool sn_paired_bone(const sn_pairing *pair, int node, sn_bone_pair *out);

#define SN_SAME_DIRECTION (2 * SN_RADIANS)

/* Whether all those bones point the same way in both. */
bool sn_pairing_is_same_pose(const sn_pairing *pair);

/* The length of all those bones in the target, over that in the source; 1 if there are none. */
double sn_pairing_size_ratio(const sn_pairing *pair);

/* Warns of how the skeletons differ. Fails if they share nothing or, unless `partial`, if a joint's motion would be
 * lost. The notes begin with `path`. */
bool sn_pairing_check(const sn_pairing *pair, const char *path, bool partial, sn_notes *notes, sn_error *err);
