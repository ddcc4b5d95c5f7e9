/* Convex hulls. */
#pragma once

#include "geom/shell.h"

typedef struct sn_hull_settings {
    int most_points;        /* 4 or more, or 0 for 2,048; those that stand out most are kept */
    double tolerance;       /* a point that stands out by less may be left out */
    double least_thickness; /* given to points in a plane or on a line; above 0 */
} sn_hull_settings;

/* The hull of one point or more. It is always closed and has a volume. */
sn_shell sn_hull_within(sn_arena *arena, const sn_vec3 *points, int count, const sn_hull_settings *settings);

/* Once its points are rounded to floats, a sliver's plane may lie anywhere, and its hull seems dented. */
sn_shell sn_hull_without_slivers(sn_arena *arena, sn_shell hull, double least_thickness);

/* Both steps, with no tolerance. */
sn_shell sn_hull_of(sn_arena *arena, const sn_vec3 *points, int count, int most_points, double least_thickness);

/* A triangle's normal, as long as twice its area. */
static inline sn_vec3 sn_twice_area(const sn_shell *shell, int triangle) {
    sn_vec3 first = sn_shell_corner(shell, triangle, 0);
    return sn_v3_cross(sn_v3_sub(sn_shell_corner(shell, triangle, 1), first),
                       sn_v3_sub(sn_shell_corner(shell, triangle, 2), first));
}

double sn_surface_area(const sn_shell *shell);
