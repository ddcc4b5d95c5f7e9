/* A solid while it is mended and cut: triangles that share points and remember where they came from. */
#pragma once

#include "geom/shell.h"

#include <stdint.h>

/* Sources below 0. The rough cut numbered k leaves SN_ROUGH_FACE - k. */
enum { SN_FLAT_FACE = -1, SN_ROUGH_FACE = -2 };

typedef struct sn_solid_triangle {
    int corners[3];
    int source;     /* the caller's triangle that it is a part of, or one of the above */
    sn_vec3 normal; /* handed down, since a sliver's own is unreliable */
} sn_solid_triangle;

typedef SN_LIST(sn_vec3) sn_solid_points;

typedef struct sn_solid {
    sn_solid_points points;
    SN_LIST(sn_solid_triangle) triangles;
} sn_solid;

typedef SN_LIST(sn_solid) sn_solids;

typedef struct sn_edge {
    int from, to;
} sn_edge;

typedef SN_LIST(sn_edge) sn_edges;

typedef struct sn_edge_use {
    int low, high; /* its points */
    int triangle;
    int direction; /* 1 from low to high, or -1 */
} sn_edge_use;

/* `done` runs from 0 to 1. Work stops when `tell` fails. */
typedef struct sn_cut_progress {
    bool (*tell)(void *self, double done, sn_error *err);
    void *self;
} sn_cut_progress;

static inline sn_vec3 sn_solid_corner(const sn_solid *solid, int triangle, int corner) {
    return solid->points.items[solid->triangles.items[triangle].corners[corner]];
}

/* Along its normal, and as long as its area. */
static inline sn_vec3 sn_solid_area(const sn_solid *solid, int triangle) {
    sn_vec3 a = sn_solid_corner(solid, triangle, 0);
    return sn_v3_scale(sn_v3_cross(sn_v3_sub(sn_solid_corner(solid, triangle, 1), a),
                                   sn_v3_sub(sn_solid_corner(solid, triangle, 2), a)),
                       0.5);
}

static inline sn_solid_triangle sn_solid_reversed(sn_solid_triangle t) {
    return (sn_solid_triangle){{t.corners[0], t.corners[2], t.corners[1]}, t.source, sn_v3_scale(t.normal, -1)};
}

static inline int64_t sn_edge_key(int a, int b) {
    return (int64_t)SN_MIN(a, b) << 32 | SN_MAX(a, b);
}

/* Each triangle's source is its index in the shell. */
sn_solid sn_solid_of_shell(sn_arena *arena, const sn_shell *shell);

/* The listed triangles, or all if `triangles` is NULL, with only the points that they use. */
sn_solid sn_solid_subset(sn_arena *arena, const sn_solid *solid, const int *triangles, int count);

/* Renames points, and drops the triangles that are left with two alike. What was closed stays closed. */
void sn_solid_merge_points(sn_solid *solid, const int *new_index);

sn_box3 sn_points_bounds(const sn_solid_points *points);

/* Below this, a length is rounding in double precision. */
double sn_points_precision(const sn_solid_points *points);

double sn_solid_volume(const sn_solid *solid, sn_vec3 *centre); /* `centre` may be NULL */

/* Three for each triangle, with those of one edge together. */
sn_edge_use *sn_solid_edge_uses(sn_arena *arena, const sn_solid *solid);

/* The index after the last use of the edge that starts at `first`. */
int sn_edge_uses_end(const sn_edge_use *uses, int count, int first);

/* An edge is listed once for each time more that it is walked one way than the other. */
sn_edges sn_solid_open_edges(sn_arena *arena, const sn_solid *solid);
