/* Gives nodes other axes and units while all stays where it is. For this folder only.
 *
 * A node's world matrix W becomes C W inverse(M), where C is the world's change and M the node's own. Each only swaps,
 * flips and scales axes, so every number has one new place and one factor, and no curve has to be sampled. */
#pragma once

#include "scene/scene.h"

typedef struct sn_axis_change {
    int axes[3];   /* where each of a vector's numbers goes */
    sn_vec3 signs; /* and whether it is flipped */
    double unit;   /* new units in an old one */
} sn_axis_change;

typedef struct sn_node_change {
    sn_axis_change own;
    double scale_factor; /* what the node's scale has to be multiplied by, for its size to stay */
} sn_node_change;

sn_axis_change sn_axis_change_between(const sn_space *from, const sn_space *to);
sn_affine sn_axis_change_matrix(const sn_axis_change *change);
bool sn_axis_change_turns_alike(const sn_axis_change *a, const sn_axis_change *b);

/* `changes` has an entry for each node, or is NULL if all change as the world does. All have the world's handedness.
 * Where a node turns otherwise than its parent, the difference goes into its pre-rotation. */
void sn_scene_change_axes(sn_scene *scene, const sn_space *space, const sn_node_change *changes);
