/* Where a character's ankles must be for its feet to do what an actor's did, on another body. */
#pragma once

#include "base/arena.h"
#include "math/vec.h"

/* One foot at one frame. Y is up, and lengths are in legs, each body's in its own. */
typedef struct sn_foot_sample {
    sn_vec3 ankle, heel, ball; /* the actor's; heel and ball lie on the sole */
    sn_vec3 hip;               /* the actor's */
    sn_vec3 to_heel, to_ball;  /* the character's, from its ankle */
    sn_vec3 free_ankle;        /* the character's, if its leg only copied the actor's angles */
} sn_foot_sample;

typedef struct sn_foot_goal {
    sn_vec3 ankle;    /* over a floor at y = 0 */
    double support;   /* 0 in the air to 1 on the ground */
    double clearance; /* of the ball over the ground beneath it, which may be a step or a slope */
} sn_foot_goal;

/* Fills each foot's goals for `count` frames, `step` seconds apart, and returns the height of the actor's floor.
 * The `margin` frames at each end have no say in that: they are further laps of a loop, which may climb. */
double sn_find_foot_goals(sn_arena *arena, const sn_foot_sample *const *samples, int foot_count, int count, int margin,
                          double step, sn_foot_goal *const *goals);
