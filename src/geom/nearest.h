/* The nearest point on a set of triangles, by a tree of boxes. */
#pragma once

#include "base/arena.h"
#include "math/vec.h"

typedef struct sn_triangle_tree sn_triangle_tree;

typedef struct sn_nearest {
    int triangle;
    sn_vec3 shares; /* of its three corners; they add up to 1 */
    double distance;
} sn_nearest;

/* `corners` has three for each triangle, of which there is at least one. It is borrowed. */
const sn_triangle_tree *sn_triangle_tree_new(sn_arena *arena, const sn_vec3 *corners, int triangle_count);

sn_nearest sn_triangle_tree_nearest(const sn_triangle_tree *tree, sn_vec3 point);
