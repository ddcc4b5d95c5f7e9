/* Convex hulls. */
#pragma once

#include "geom/shell.h"

/* The hull of one point or more. It is always closed and has a volume: points in a plane or on a line are given
 * `least_thickness`. Past `most_points`, unless that is 0, it keeps the points that stand out most. */
sn_shell sn_hull_of(sn_arena *arena, const sn_vec3 *points, int count, int most_points, double least_thickness);
