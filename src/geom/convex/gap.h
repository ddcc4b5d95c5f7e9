/* How far a surface reaches out of a solid. */
#pragma once

#include "geom/convex/solid.h"

typedef struct sn_gap {
    double width;
    sn_vec3 place;  /* on the surface, where it is widest */
    sn_touch touch; /* the solid's nearest point to that */
} sn_gap;

typedef struct sn_gap_search {
    double harmless; /* a gap below this need not be found */
    double too_wide; /* the search ends at the first gap above this */
    double accuracy; /* as a share of a gap that is not harmless */
    bool is_quick;   /* it looks at the likeliest places only */
} sn_gap_search;

sn_gap sn_widest_gap(sn_arena *arena, const sn_shell *surface, const sn_solid *solid, sn_gap_search search);

/* How far the furthest of the points lies outside a convex shell. */
double sn_reach_beyond(sn_arena *arena, const sn_shell *hull, const sn_vec3 *points, int count);
