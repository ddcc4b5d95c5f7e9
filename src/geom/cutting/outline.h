/* Fills flat outlines, with holes and islands, with triangles.
 *
 * An outline is edges in any order, with the inside on their left, of which as many leave each point as reach it. The
 * triangles' rim is exactly those edges whatever the points' places, so no rounding can open a solid. */
#pragma once

#include "geom/cutting/solid.h"

typedef struct sn_filler sn_filler;

/* Keeps its memory from one outline to the next. `precision` is that of sn_points_precision. */
sn_filler *sn_filler_new(sn_arena *arena, double precision);

typedef struct sn_outline {
    const sn_edge *edges; /* between the solid's points */
    int edge_count;
    int source;
    sn_vec3 normal;
    double spacing; /* above 0, inner points are added, in the plane through the origin */
} sn_outline;

void sn_fill_outline(sn_filler *filler, const sn_outline *outline, sn_arena *arena, sn_solid *solid);

/* Removes pairs of opposite edges, and returns how many are left. */
int sn_cancel_edges(sn_edge *edges, int count);
