/* A part of the character that another performer drives. It rides on what the first one does with the rest. */
#pragma once

#include "motion/retarget/acting.h"

typedef struct sn_driven_part {
    sn_retarget_plan plan; /* in which the part's joints have the roles that the performer is to play */
    const sn_take *take;
    sn_ticks delay;    /* from the start of the whole to that of this take, whose end poses hold outside it */
    sn_int_list nodes; /* parents before children */
    int carrier, base; /* the character's joint that the part rides on, and the performer's that stands for it */
} sn_driven_part;

/* Poses the part's nodes in poses that hold the body. */
void sn_pose_part(sn_arena *arena, const sn_driven_part *part, double step, const sn_poses *poses);
