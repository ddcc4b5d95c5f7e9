/* The steps of carrying edits back. For this folder only. */
#pragma once

#include "formats/fbx/legacy/names.h"

typedef struct sn_fbx_carrier {
    sn_arena *arena;
    const sn_fbx_legacy *legacy;
    const sn_fbx_graph *before;
    sn_fbx_graph after;
    const sn_fbx_record *edited; /* the root of that graph */
    sn_fbx_record *root;         /* of the 6100 tree in the making */
    const char *obstacle;
} sn_fbx_carrier;

/* Returns false. */
bool sn_fbx_carrier_refuse(sn_fbx_carrier *carrier, const char *obstacle);

bool sn_fbx_carry_takes(sn_fbx_carrier *carrier);
