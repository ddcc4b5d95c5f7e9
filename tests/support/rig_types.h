/* Humanoid skeletons laid out and named as well-known tools have them. Each stands on y = 0 and faces +Z. */
#pragma once

#include "scene/scene.h"

enum { RIG_TYPE_COUNT = 11, RIG_ROLE_COUNT = 11 };

typedef struct rig_type {
    const char *name;
    sn_scene *scene;
    /* The joints of the hips, chest and head, and then of the left collar, upper arm, forearm, hand, thigh, shin, foot
     * and toe. */
    const char *roles[RIG_ROLE_COUNT];
} rig_type;

rig_type make_rig_type(sn_arena *arena, int index);
