/* An actor's take as retargeting reads it: upright, turned so that its forward is the character's, and in its legs. */
#pragma once

#include "motion/retarget/plan.h"
#include "scene/poses.h"

typedef struct sn_acting {
    sn_poses poses; /* of the plan's sources */
    double step;    /* seconds between frames */
    int lap;        /* the frames after which a loop repeats, whether or not the take holds the repeated one; or 0 */
    /* For whatever looks ahead and back. A loop has `margin` frames of further laps at each end, so that what is made
     * from it is a loop too. These frames have no times. */
    sn_poses laps;
    int margin;
} sn_acting;

sn_acting sn_sample_acting(sn_arena *arena, const sn_retarget_plan *plan, const sn_take *take, sn_frames frames,
                           double step);
