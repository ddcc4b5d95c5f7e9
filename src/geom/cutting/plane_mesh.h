/* Triangles in a plane that know their neighbours, and making them well shaped. */
#pragma once

#include "base/list.h"

typedef struct sn_plane_point {
    double x, y;
    int index; /* the caller's, or SN_NONE for a point that was added */
} sn_plane_point;

/* Triangle t has sides 3t to 3t + 2. */
typedef struct sn_plane_side {
    int from;
    int twin; /* SN_NONE on the outline */
} sn_plane_side;

typedef struct sn_plane_mesh {
    sn_arena *arena;
    SN_LIST(sn_plane_point) points;
    SN_LIST(sn_plane_side) sides;
    sn_int_list doubtful;
} sn_plane_mesh;

/* Twice the area; positive if counter-clockwise. */
static inline double sn_plane_turn(const sn_plane_point *a, const sn_plane_point *b, const sn_plane_point *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

/* Flips inner edges until they are Delaunay. With a `spacing` above 0, adds inner points about that far apart. */
void sn_plane_mesh_improve(sn_plane_mesh *mesh, double spacing);
