/* The actor's joints: about 1.7 m tall, in a T-pose with every axis along the world's. */
#pragma once

#include "samples/samples.h"

enum { SAMPLE_DIGITS = 5, SAMPLE_DIGIT_JOINTS = 3 };

typedef struct sample_actor_side {
    int collar, arm, forearm, hand;
    int digits[SAMPLE_DIGITS][SAMPLE_DIGIT_JOINTS]; /* the thumb first */
    int thigh, shin, foot, toe;
} sample_actor_side;

typedef struct sample_actor_joints {
    int hips, waist, chest, neck, head;
    sample_actor_side left, right;
} sample_actor_joints;

/* Adds them depth first, as a BVH file lists them. */
sample_actor_joints sample_add_actor_skeleton(sn_scene *scene);
