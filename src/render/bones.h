/* A figure's skeleton as facets: tapered bones, coloured by side, with a bead at each joint. */
#pragma once

#include "render/facet.h"
#include "render/figure.h"

typedef struct sn_bone {
    int from, to; /* nodes; the same one for a joint that no bone leads to */
    const sn_finish *finish;
} sn_bone;

typedef SN_LIST(sn_bone) sn_bones;

/* Leaves out a rig's helpers and twist joints. A scene with neither joints nor meshes has every node drawn. */
sn_bones sn_bones_of(sn_arena *arena, const sn_figure *figure);

/* Adds the bones in the figure's present pose. `size` is about its height, and sets how thick they are. */
void sn_bones_add_facets(sn_arena *arena, const sn_bones *bones, const sn_figure *figure, double size, sn_facets *out);
