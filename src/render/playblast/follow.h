/* A camera that keeps the action in the picture: it holds one direction, and glides with no lag. */
#pragma once

#include "render/bounds.h"
#include "render/framing.h"

typedef struct sn_action {
    const sn_bounds *boxes; /* around it, in each frame */
    int count;
    double fps;
    sn_vec3 heading; /* level, of unit length */
    double stature, floor_height;
} sn_action;

/* One for each frame. */
sn_shot *sn_follow_action(sn_arena *arena, const sn_action *action, sn_angle angle, int width, int height);
