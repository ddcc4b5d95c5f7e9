/* A mesh as a solid to be probed: how far a point is from its surface, and whether it is inside. */
#pragma once

#include "geom/shell.h"

typedef struct sn_solid {
    sn_shell shell; /* never inside out */
    bool is_closed;
    double size; /* the diagonal of its bounds */
    const struct sn_solid_branch *branches;
    const int *order; /* the triangles, as the branches hold them */
} sn_solid;

typedef struct sn_touch {
    int triangle;
    sn_vec3 place;
    double distance;
} sn_touch;

/* The shell has a triangle or more, and is borrowed. Its parts may overlap. */
sn_solid sn_solid_of(sn_arena *arena, const sn_shell *shell);

/* `guess` is any triangle; a near one makes it quicker. */
sn_touch sn_solid_nearest(const sn_solid *solid, sn_vec3 point, int guess);

/* An open mesh holds what the backs of its faces enclose along two axes: a box without a floor is full, and a sheet
 * holds nothing. */
bool sn_solid_contains(const sn_solid *solid, sn_vec3 point);

sn_vec3 sn_nearest_on_triangle(const sn_shell *shell, int triangle, sn_vec3 point);
