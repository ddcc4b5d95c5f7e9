/* Poses a character from its hips down: upright, in metres, over a floor at y = 0. */
#pragma once

#include "motion/retarget/acting.h"

typedef struct sn_posed_body {
    sn_poses poses;
    double floor; /* the actor's, in its legs */
} sn_posed_body;

sn_posed_body sn_pose_humanoid(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting);
sn_posed_body sn_pose_animal(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting);

static inline sn_poses sn_unset_poses(sn_arena *arena, const sn_retarget_plan *plan, sn_frames frames) {
    int count = plan->to.tree.count;
    return (sn_poses){frames, count, SN_ARRAY_UNSET(arena, sn_trs, (size_t)frames.count * (size_t)count)};
}
