/* FBX 6100. Its tree is upgraded to that of FBX 7.1, which the reader and the writer work on; edits that 6100 can
 * hold are then carried back into the file's own tree. */
#pragma once

#include "formats/fbx/graph.h"
#include "formats/fbx/record_edit.h"

enum { SN_FBX_LEGACY_VERSION = 6100, SN_FBX_UPGRADED_VERSION = 7100 };

/* Where an object of the upgraded tree came from. */
typedef struct sn_fbx_forebear {
    const sn_fbx_record *record; /* an object, a take or a channel; for an attribute, the model that held it */
    const sn_fbx_record *entry;  /* of a channel: the take's record for the object that it animates */
    int place;                   /* of an object's record in its section */
    int attribute;               /* what was split off a model, or 0 */
    int model;                   /* of such an attribute: the first model that held it, or 0 */
    bool is_shared;              /* several models did */
} sn_fbx_forebear;

typedef struct sn_fbx_legacy {
    sn_fbx_tree tree;                   /* as stored */
    SN_LIST(sn_fbx_forebear) forebears; /* by id, which is also the object's number in the graph */
    int first_animation;                /* the objects from this one on were made from the takes */
    sn_map by_name;                     /* by sn_fbx_legacy_key */
    sn_map moved;                       /* by sn_fbx_property_key: the properties that went to an attribute */
} sn_fbx_legacy;

/* Replaces the tree with the upgraded one. */
const sn_fbx_legacy *sn_fbx_upgrade(sn_arena *arena, sn_fbx_tree *tree, sn_error *err);

/* The stored tree with the edits that lead from `before`, the upgraded one, to `edited`. NULL if 6100 cannot hold
 * them, and then `obstacle` says which. */
sn_fbx_record *sn_fbx_carry_back(sn_arena *arena, const sn_fbx_legacy *legacy, const sn_fbx_graph *before,
                                 const sn_fbx_record *edited, const char **obstacle);
