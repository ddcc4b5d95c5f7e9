/* What hangs together in a solid. */
#pragma once

#include "geom/cutting/solid.h"

/* Triangles in groups: group g has those in `triangles` from starts[g] up to starts[g + 1]. */
typedef struct sn_patches {
    int count;
    const int *starts, *triangles;
} sn_patches;

/* Surfaces that hang together by edges. Where more than two triangles meet, they part if each is closed there. */
sn_patches sn_solid_patches(sn_arena *arena, const sn_solid *solid);

sn_solid sn_solid_patch(sn_arena *arena, const sn_solid *solid, const sn_patches *patches, int patch);

/* Adds the separate bodies of a closed solid, each with its cavities. What has no thickness is left out. */
void sn_solid_add_bodies(sn_arena *arena, const sn_solid *solid, sn_solids *bodies);
