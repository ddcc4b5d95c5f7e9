/* Breaks a closed solid into the regions that are nearest to each of some places. */
#pragma once

#include "geom/cutting/solid.h"

/* Adds a piece for each separate body in each region. The places differ from each other. */
bool sn_voronoi_pieces(sn_arena *arena, const sn_solid *solid, const sn_solid_points *places,
                       const sn_cut_progress *progress, sn_solids *pieces, sn_error *err);
