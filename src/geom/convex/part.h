/* The parts that a solid is cut into, and the shapes that wrap them. */
#pragma once

#include "geom/collider.h"
#include "geom/convex/gap.h"
#include "geom/convex/hull.h"

typedef SN_LIST(sn_vec3) sn_point_list;

typedef struct sn_decomposing {
    sn_arena *arena;
    const sn_solid *solid;
    const sn_collider_settings *settings;
} sn_decomposing;

typedef struct sn_part {
    sn_shell surface;      /* its share of the mesh, open where it was cut */
    sn_point_list buried;  /* its corners inside the solid, where cuts meet */
    sn_point_list outline; /* the corners of its true hull */
    sn_collider shape;     /* a hull's frame is the mesh's */
    sn_gap gap;            /* between the shape and the solid */
    double error;          /* that gap, or how far the part stands out of the shape */
} sn_part;

typedef SN_LIST(sn_part) sn_parts;

typedef struct sn_knife {
    sn_vec3 normal;
    double offset;
} sn_knife;

/* How near to a knife a point counts as on it. */
double sn_knife_width(const sn_decomposing *work);

sn_hull_settings sn_part_hull_settings(const sn_decomposing *work);

/* Sets the shape to a hull of the outline, and measures it roughly: the error may be understated. */
void sn_part_wrap(const sn_decomposing *work, sn_part *part, double too_wide);

/* Measures a hull in full, unless and until it proves `too_wide`. Returns its error. */
double sn_part_confirm(const sn_decomposing *work, sn_part *part, double too_wide);

/* Puts a box, a sphere or a capsule in the hull's place, if one fits. */
void sn_part_try_primitives(const sn_decomposing *work, sn_part *part);

/* The mesh's connected parts, wrapped. Past `most`, the smallest are one part together. */
sn_parts sn_connected_parts(const sn_decomposing *work, int most);

/* One wrapped part for them all. Before it is kept or cut, it has to take their surfaces. */
sn_part sn_part_of_several(const sn_decomposing *work, const sn_part *const *parts, int count, double too_wide);
void sn_part_take_surfaces(sn_arena *arena, sn_part *whole, const sn_part *const *parts, int count);

sn_shell sn_shells_together(sn_arena *arena, const sn_shell *shells, int count);

/* Adds the places where the knife crosses the edges of the part's hull inside the solid. */
void sn_part_buried_crossings(const sn_decomposing *work, const sn_part *part, sn_knife knife, sn_point_list *out);

/* What lies behind the knife and before it, wrapped. False if either is nothing. */
bool sn_part_cut(const sn_decomposing *work, const sn_part *part, sn_knife knife, sn_part halves[2]);

/* Cuts it where that helps most. False if nothing cuts it. */
bool sn_part_split(const sn_decomposing *work, const sn_part *part, sn_part halves[2]);

/* Joins parts for as long as the error allows it or their number demands it. False if cancelled. */
bool sn_parts_join(const sn_decomposing *work, sn_parts *parts);

/* Cuts three neighbours anew into two, wherever those are within the error. False if cancelled. */
bool sn_parts_regroup(const sn_decomposing *work, sn_parts *parts);

static inline bool sn_decomposing_goes_on(const sn_decomposing *work, double done) {
    return !work->settings->goes_on || work->settings->goes_on(work->settings->context, done);
}
