/* Draws one frame: things on a floor with a grid, which fades into a plain backdrop. */
#pragma once

#include "render/floor.h"

#define SN_USUAL_SHADOW_DETAIL (1.0 / 128) /* of the size of what casts it */

/* Something see-through, of which only the near side shows. */
typedef struct sn_ghost {
    sn_facets facets;
    double opacity;
} sn_ghost;

typedef struct sn_stage {
    sn_floor floor;
    double shadow_detail;   /* about the narrowest shadow; 0 for the finest there is */
    const sn_view *lit_for; /* the view that the lights are placed for; NULL for the one drawn */
    sn_facets marks;        /* lie flat on the floor, and take its shadow */
    sn_facets solids;       /* cast the shadow; what is under the floor shows through it, bodies in red */
    sn_facets overlay;      /* drawn over the solids, which are dimmed for it */
    SN_LIST(sn_ghost) ghosts;
} sn_stage;

/* The image is as large as the view. */
void sn_stage_render(sn_arena *arena, const sn_stage *stage, const sn_view *view, const sn_image *image);
