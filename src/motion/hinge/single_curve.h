/* Rewrites a rotation that keeps to one axis as one curve. */
#pragma once

#include "scene/scene.h"

/* Every take that turns the node must do so with one quaternion track, as sn_poses_commit leaves it. What is constant
 * goes into pre- and post-rotation, and the node's rest pose stays. Returns whether those two changed.
 * `axis` is 0 to 2, or SN_NONE to be given the nearest. */
bool sn_reduce_to_single_curve(sn_scene *scene, int node, int *axis);
