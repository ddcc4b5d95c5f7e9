/* A closed solid as flat faces of any shape, each a bag of edges. A cut needs no triangles in this form, so many cuts
 * leave no more points than the result has corners.
 *
 * Each point's side is decided once, and the cap is made of the edges that the cut left open. So both halves are closed
 * however the numbers round. */
#pragma once

#include "geom/cutting/outline.h"

typedef struct sn_facet {
    int first_edge, edge_count;
    int source;
    sn_vec3 normal;
} sn_facet;

typedef struct sn_facets {
    sn_solid_points points;
    sn_edges edges;
    SN_LIST(sn_facet) faces;
} sn_facets;

typedef struct sn_halves {
    sn_facets below, above; /* without caps; they share their points */
    sn_edges cap;           /* of the half below */
} sn_halves;

sn_facets sn_facets_of_solid(sn_arena *arena, const sn_solid *solid); /* shares the points */
sn_facets sn_facets_of_box(sn_arena *arena, sn_box3 box);
sn_solid sn_facets_to_solid(sn_arena *arena, const sn_facets *facets);

/* Splits where `heights`, one for each point and rising along `up`, pass 0. A point at exactly 0 lies in the cut. */
sn_halves sn_facets_split(sn_arena *arena, const sn_facets *facets, const double *heights, sn_vec3 up, bool with_above);

/* A solid that is cut down plane by plane. Start one as {parent, facets}; the facets are only read. */
typedef struct sn_carving {
    sn_arena *parent;
    sn_facets facets;
    sn_arena *arena; /* holds the latest facets */
} sn_carving;

/* Keeps what lies where dot(point, normal) is at most `offset`. Returns whether anything went. */
bool sn_carve(sn_carving *carving, sn_vec3 normal, double offset, double precision);
