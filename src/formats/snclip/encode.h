/* Makes the runtime's skeletons and clips from a scene. */
#pragma once

#include "base/buffer.h"
#include "scene/scene.h"

/* The nodes that become joints, parents first. A joint's model-space matrix in the runtime is its node's pose as
 * sn_poses_sample gives it, whichever of its ancestors are left out. Unlike that pose, it keeps the shear that an
 * unevenly scaled joint puts on those below. */
typedef struct sn_clip_joints {
    sn_int_list nodes;
} sn_clip_joints;

/* The marked nodes; with NULL, the joints and all above them. */
sn_clip_joints sn_clip_joints_of(sn_arena *arena, const sn_scene *scene, const bool *wanted);

/* For each joint, the nearest joint above it, or SN_NONE. */
int *sn_clip_parents(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints);

/* For sn_rt_skeleton_open, once copied to aligned memory. */
bool sn_encode_skeleton(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints, sn_bytes *out, sn_error *err);

typedef struct sn_clip_precision {
    double error; /* metres that a point may be off */
    double reach; /* how far from its joint such a point lies, along each axis, when the joint is at its largest */
} sn_clip_precision;

/* Likewise for sn_rt_clip_open. It holds no skeleton, and its time starts at the take's start. */
bool sn_encode_clip(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                    sn_clip_precision precision, sn_bytes *out, sn_error *err);

/* The farthest that such a point is off, at any frame, as the runtime plays the clip. */
typedef struct sn_clip_error {
    double distance;
    int joint, frame;
    double lost_shear; /* see sn_affine_shear; the distance leaves it out */
} sn_clip_error;

/* As sn_encode_clip, which plays its result to check it. */
bool sn_encode_clip_measured(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                             sn_clip_precision precision, sn_bytes *out, sn_clip_error *worst, sn_error *err);

/* A .snclip file: a clip with its skeleton, or else, if `skeleton_file` is not NULL, with that name. */
sn_bytes sn_encode_clip_file(sn_arena *arena, sn_bytes clip, sn_bytes skeleton, const char *skeleton_file);
