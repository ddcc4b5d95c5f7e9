/* Which of a skeleton's still poses is a neutral stand, and how that pose lies in its scene. */
#pragma once

#include "character/anatomy.h"

typedef struct sn_stance {
    sn_reference reference;
    const sn_trs *pose;  /* NULL for SN_REFERENCE_MOTION */
    sn_quat to_standard; /* turns that pose to stand along +Y and face +Z */
    sn_quat upright;     /* these two as in sn_character */
    sn_vec3 facing;
    bool is_from_skinned_file;
} sn_stance;

sn_stance sn_stance_of(const sn_survey *survey, const sn_joint_map *map);

/* Fails unless `file` holds a standing pose of the same skeleton. */
bool sn_stance_from_file(const sn_survey *survey, const sn_joint_map *map, const sn_scene *file, sn_stance *out,
                         sn_error *err);

/* The signed coordinate axis that a direction lies within `angle` of, or else the direction itself, of unit length. */
sn_vec3 sn_snap_to_axis(sn_vec3 direction, double angle);

/* The direction from the hip joints to the shoulders or the head. */
sn_vec3 sn_trunk_upward(const sn_trs *pose, const sn_joint_map *map);
