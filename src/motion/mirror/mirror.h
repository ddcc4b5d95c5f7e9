/* Mirrors a take, or parts of it at times. */
#pragma once

#include "character/symmetry.h"
#include "motion/edit/pose_edit.h"

/* Where the mirror stands. */
typedef enum sn_mirror_plane {
    SN_PLANE_ORIGIN, /* at the origin, along the way that the character faces at rest */
    SN_PLANE_START,  /* through the character as it stands in the first frame */
    SN_PLANE_PATH,   /* through the character in each frame, so that its travel stays */
} sn_mirror_plane;

typedef struct sn_mirroring {
    sn_pose_edit *edit;
    const sn_symmetry *symmetry;
    sn_mirror_plane plane; /* only a character can have another than the first */
    /* For each node, how far it takes on its twin's motion in each frame, from 0 to 1. NULL for not at all. */
    const double *const *weights;
} sn_mirroring;

static inline double sn_mirror_weight(const sn_mirroring *work, int node, int frame) {
    return work->weights[node] ? work->weights[node][frame] : 0;
}

/* Scale, visibility, blend shapes and custom properties, in the take itself. New scales go to `after` too. */
void sn_mirror_values(const sn_mirroring *work);

/* Returns the number of events that changed sides. */
int sn_mirror_events(const sn_mirroring *work);

/* Fills `after`. The values come first. */
void sn_mirror_poses(const sn_mirroring *work);
