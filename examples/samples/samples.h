/* Generated characters and motion, for the demo, the tests and the benchmarks. */
#pragma once

#include "scene/scene.h"

/* A skinned game character in an A-pose, with bone-aligned joint axes, twist joints and fingers. Centimetres, Y up. */
sn_scene *sample_mannequin(sn_arena *arena);

/* The same with a second pair of arms on its chest, whose joints' names start with `second_`. */
sn_scene *sample_four_armed_mannequin(sn_arena *arena);

typedef enum sample_motion { SAMPLE_WALK, SAMPLE_RUN, SAMPLE_TURN } sample_motion;

typedef struct sample_step {
    bool left;
    double touch, lift; /* seconds */
} sample_step;

typedef struct sample_clip {
    sn_scene *scene;
    SN_LIST(sample_step) steps; /* the contacts that the motion was built from, which begin inside the take */
} sample_clip;

/* One take on a mocap skeleton of other proportions, as a BVH file holds it: a T-pose at zero rotation, world-aligned
 * axes, Euler keys on every frame. Centimetres, Y up. Planted feet do not move. */
sample_clip sample_actor(sn_arena *arena, sample_motion motion, int fps, int frame_count);
