/* Small scenes for the tests of the evaluator and of conversions. */
#pragma once

#include "scene/scene.h"

#define SECOND ((sn_ticks)SN_TICKS_PER_SECOND)

/* The largest distance between two matching columns. NaN if either holds one. */
double affine_distance(sn_affine a, sn_affine b);

/* Linear, with a key on each second from 0. */
const sn_curve *curve_of_seconds(sn_arena *arena, const double *values, int count);

/* Adds a track that goes from one value at 0 to another at one second, and returns it. A quaternion takes
 * its values as XYZ angles. */
sn_track *add_ramp(sn_arena *arena, sn_layer *layer, int node, sn_channel channel, sn_vec3 from, sn_vec3 to);

typedef enum scale_kind { UNIT_SCALES, EVEN_SCALES, UNEVEN_SCALES, SIGNED_SCALES, SCALE_KIND_COUNT } scale_kind;

/* A tree with every part of the transform in use, some parents after their children, and a take of one second. */
sn_scene *random_scene(sn_arena *arena, uint64_t *seed, scale_kind scales);

/* Any units, and any of the 48 ways to lay out the axes. */
sn_space random_space(uint64_t *seed);

/* World matrices in the first take, or at rest if there is none. */
sn_affine *world_at(sn_arena *arena, const sn_scene *scene, sn_ticks time);

/* One triangle with a normal, a UV and a colour at each corner. Points 0 and 1 are weighted to joints 0 and 1, and a
 * morph lifts point 0 by 1 along Z. */
sn_mesh *triangle_mesh(sn_arena *arena);

/* Gives the node that triangle, skinned to two joints as they stand at rest. */
void add_skinned_triangle(sn_scene *scene, int node, int first_joint, int second_joint);
