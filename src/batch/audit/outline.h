/* What the audit keeps of a file's skeleton, and how two of them differ. */
#pragma once

#include "scene/scene.h"

/* Joints by their names without namespaces, and in the order of those, so that files' own orders do not matter. */
typedef struct sn_joint_set {
    uint64_t hash;
    int count;
    const char **names;
    const int *parents; /* the nearest joint above, or SN_NONE */
} sn_joint_set;

typedef struct sn_skeleton_outline {
    const sn_joint_set *joints;
    const float *bones; /* metres from each joint's parent at rest; NAN where takes move the joint along */
} sn_skeleton_outline;

sn_skeleton_outline sn_skeleton_outline_of(sn_arena *arena, const sn_scene *scene);

sn_joint_set *sn_joint_set_copy(sn_arena *arena, const sn_joint_set *joints);

/* "lacks Neck; adds Tail1, Tail2", or NULL if they are the same. */
const char *sn_joint_set_difference(sn_arena *arena, const sn_joint_set *joints, const sn_joint_set *standard);

/* These two need outlines of the same joints. */

/* How many times as large it is, going by the bones that both have; 1 if there are none. */
double sn_outline_scale(const sn_skeleton_outline *outline, const sn_skeleton_outline *standard);

/* "Shin is 12% longer", or NULL if the proportions agree. */
const char *sn_outline_bone_difference(sn_arena *arena, const sn_skeleton_outline *outline,
                                       const sn_skeleton_outline *standard, double scale);
