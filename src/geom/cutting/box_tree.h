/* Finds the boxes that meet a box. */
#pragma once

#include "geom/cutting/solid.h"

typedef struct sn_box_tree sn_box_tree;

const sn_box_tree *sn_box_tree_new(sn_arena *arena, const sn_box3 *boxes, int count);
const sn_box_tree *sn_box_tree_of_solid(sn_arena *arena, const sn_solid *solid); /* of its triangles */

/* Replaces what `found` holds. */
void sn_box_tree_find(const sn_box_tree *tree, sn_box3 box, sn_arena *arena, sn_int_list *found);

/* Around some points, with a margin. */
sn_box3 sn_box_around(const sn_vec3 *points, int count, double margin);

typedef struct sn_axis_hit {
    int triangle;
    int facing;      /* 1 if the line leaves the solid there, or -1 */
    double distance; /* from the start */
} sn_axis_hit;

/* Casts lines along the axes. Start one as {arena, solid, tree}. */
typedef struct sn_axis_probe {
    sn_arena *arena;
    const sn_solid *solid;
    const sn_box_tree *tree;
    sn_int_list found;
    SN_LIST(sn_axis_hit) hits; /* in no order */
} sn_axis_probe;

/* Along the axis that is nearest to `direction`, from `behind` before the start. A line through an edge hits just one
 * of its triangles. */
void sn_axis_probe_cast(sn_axis_probe *probe, sn_vec3 start, sn_vec3 direction, double behind);
