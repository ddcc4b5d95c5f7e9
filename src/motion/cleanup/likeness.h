/* How alike two frames are in pose and velocity, wherever on the ground they happen: what makes a good seam. */
#pragma once

#include "motion/edit/ranges.h"

typedef struct sn_likeness {
    int width;
    const double *features; /* `width` for each frame */
} sn_likeness;

/* The joints that stand for a pose: the hips and limbs, or without a character a sample of all nodes. */
sn_int_list sn_telling_joints(const sn_pose_edit *edit);

sn_likeness sn_likeness_of(const sn_pose_edit *edit);

/* A sum of squares. */
double sn_unlikeness(const sn_likeness *a, int a_frame, const sn_likeness *b, int b_frame);

/* The run of frames up to `last`, from `shortest` to `longest` frames long, whose ends differ least for the motion
 * between them. There must be one. */
sn_frame_run sn_find_cycle(const sn_likeness *likeness, int last, int shortest, int longest);
