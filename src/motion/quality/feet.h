/* How well a take's feet keep to the ground. */
#pragma once

#include "character/character.h"
#include "scene/poses.h"

/* Metres, and the worst of all feet and frames. */
typedef struct sn_foot_faults {
    double slide;       /* how far a foot strays over the ground in the middle of one contact */
    double penetration; /* of a heel or a ball, below y = 0 */
    bool is_in_place;   /* the ground itself slides, as under a cycle played on the spot; `slide` allows for that */
} sn_foot_faults;

/* The poses are upright, hold each leg's upper joint and foot, and are `step` seconds apart. */
sn_foot_faults sn_measure_feet(sn_arena *arena, const sn_character *character, const sn_poses *poses, double step);
