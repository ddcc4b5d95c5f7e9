/* Makes a take's last frame repeat its first, in pose and in velocity, one lap further on. */
#pragma once

#include "motion/edit/pose_edit.h"

typedef struct sn_looping {
    double blend;     /* frames before the end over which the pose is corrected */
    bool keeps_drift; /* even a small turn, climb or shift in a lap is meant */
    /* Found, in metres and radians: */
    double gap; /* the furthest that a node was from closing */
    double travel, turn;
} sn_looping;

/* The take needs at least five frames. */
bool sn_close_loop(sn_pose_edit *edit, sn_looping *looping, sn_error *err);
