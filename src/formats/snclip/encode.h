/* Makes the runtime's skeletons and clips from a scene. */
#pragma once

#include "base/buffer.h"
#include "scene/scene.h"

/* The nodes that become joints, parents first. A joint's model-space matrix in the runtime is its node's pose as
 * sn_poses_sample gives it, whichever of its ancestors are left out. */
typedef struct sn_clip_joints {
    sn_int_list nodes;
} sn_clip_joints;

/* The marked nodes; with NULL, the joints and all above them. */
sn_clip_joints sn_clip_joints_of(sn_arena *arena, const sn_scene *scene, const bool *wanted);

/* For sn_rt_skeleton_open, once copied to aligned memory. */
bool sn_encode_skeleton(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints, sn_bytes *out, sn_error *err);

typedef struct sn_clip_precision {
    double error; /* metres that a point may be off */
    double reach; /* how far from its joint such a point lies */
} sn_clip_precision;

/* Likewise for sn_rt_clip_open. It holds no skeleton, and its time starts at the take's start. */
bool sn_encode_clip(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                    sn_clip_precision precision, sn_bytes *out, sn_error *err);
