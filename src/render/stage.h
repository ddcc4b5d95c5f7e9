/* Draws one frame: things on a floor with a grid, which fades into a plain backdrop. */
#pragma once

#include "render/facet.h"
#include "render/view.h"

/* Something see-through, of which only the near side shows. */
typedef struct sn_ghost {
    sn_facets facets;
    double opacity;
} sn_ghost;

typedef struct sn_stage {
    sn_vec3 center; /* of the lit part of the floor; its y is the floor's height */
    double reach;   /* from there to where shadows end and the floor starts to fade */
    double grid_step;
    sn_facets marks;   /* lie flat on the floor, and take its shadow */
    sn_facets solids;  /* cast the shadow; what is under the floor shows through it in red */
    sn_facets overlay; /* drawn over the solids, which are dimmed for it */
    SN_LIST(sn_ghost) ghosts;
} sn_stage;

/* The image is as large as the view. */
void sn_stage_render(sn_arena *arena, const sn_stage *stage, const sn_view *view, const sn_image *image);
