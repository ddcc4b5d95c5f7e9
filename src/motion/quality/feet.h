/* How well a take's feet keep to the ground. */
#pragma once

#include "character/character.h"
#include "motion/quality/fault.h"
#include "scene/poses.h"
#include "solve/contacts.h"

/* The paths of all of a character's legs, in poses that are upright and `step` seconds apart. `leg_length` is in the
 * poses' unit. The poses must hold each leg's upper joint and foot. */
sn_leg_paths sn_trace_feet(sn_arena *arena, const sn_character *character, const sn_poses *poses, double leg_length,
                           double step);

/* The middle of one contact: the frames in which the foot should be still. */
typedef struct sn_stand {
    int leg, first, last;
} sn_stand;

typedef SN_LIST(sn_stand) sn_stands;

sn_stands sn_find_stands(sn_arena *arena, const sn_leg_paths *paths);

/* A foot that skates along at much of the body's speed makes no contact. Adds the times in which no foot stands, and
 * one keeps its height at y = 0. */
void sn_add_skids(sn_arena *arena, const sn_leg_paths *paths, sn_stands *stands);

/* In legs, and the worst of all feet and frames. */
typedef struct sn_foot_faults {
    double slide;       /* how far a foot strays over the ground in one stand */
    double penetration; /* of a heel or a ball, below y = 0 */
    bool is_in_place;   /* the ground itself slides, as under a cycle played on the spot; `slide` allows for that */
} sn_foot_faults;

/* The stands may be those of another body that does the same. */
sn_foot_faults sn_measure_feet(const sn_leg_paths *paths, const sn_stands *stands);

/* The same with their places. The amounts are in legs, and a fault's node is the index of its leg. Returns whether the
 * take is in place. */
bool sn_locate_foot_faults(const sn_leg_paths *paths, const sn_stands *stands, sn_fault *slide, sn_fault *penetration);
