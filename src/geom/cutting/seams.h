/* Closes the cracks and the holes of a surface. */
#pragma once

#include "geom/cutting/solid.h"

/* Joins open edges that lie within `tolerance` of each other, also at T-junctions. Returns those that stay open. */
sn_edges sn_stitch(sn_arena *arena, sn_solid *solid, double tolerance);

/* Covers each loop of open edges with flat faces. Returns their area. */
double sn_close_holes(sn_arena *arena, sn_solid *solid, const sn_edges *open);
