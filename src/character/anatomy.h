/* The stages that fill a joint map, in the order in which they run. Each needs the roles of those before it. */
#pragma once

#include "character/character.h"
#include "character/survey.h"

typedef struct sn_limb_search {
    bool found; /* false if nothing looks like a pair of legs */
    int rival;  /* where the legs of a second body part, or SN_NONE */
} sn_limb_search;

/* Finds the three long joints of the legs, and of the arms if there are any, and tells left from right. It looks
 * under `within`, or everywhere for SN_NONE. */
sn_limb_search sn_find_limbs(const sn_survey *survey, int within, sn_joint_map *map);

/* Whether the "arms" are front legs. */
bool sn_is_four_legged(const sn_survey *survey, const sn_joint_map *map);

/* Hips, spine, neck, head and collars. */
void sn_find_trunk(const sn_survey *survey, sn_joint_map *map);

/* Toes, fingers and twist joints. */
void sn_find_extremities(const sn_survey *survey, sn_joint_map *map);

/* SN_NONE if the foot has none. */
int sn_find_toe(const sn_survey *survey, const sn_limb *leg);

/* The descendant of a foot that lies furthest from it, and so shows where it points, or SN_NONE. */
int sn_find_foot_tip(const sn_survey *survey, const sn_limb *leg);

static inline double sn_limb_length(const sn_trs *pose, const sn_limb *limb) {
    int hock = limb->hock == SN_NONE ? limb->middle : limb->hock;
    return sn_pose_distance(pose, limb->upper, limb->middle) + sn_pose_distance(pose, limb->middle, hock) +
           sn_pose_distance(pose, hock, limb->end);
}

/* The joint at which the two part. */
static inline int sn_limbs_fork(const sn_hierarchy *tree, const sn_limb pair[2]) {
    return sn_hierarchy_common_ancestor(tree, pair[SN_LEFT].upper, pair[SN_RIGHT].upper);
}

/* The point between the two hip joints or shoulders. */
static inline sn_vec3 sn_limbs_centre(const sn_trs *pose, const sn_limb pair[2]) {
    return sn_pose_midpoint(pose, pair[SN_LEFT].upper, pair[SN_RIGHT].upper);
}

/* The direction from the right hip joint or shoulder to the left one. */
static inline sn_vec3 sn_limbs_leftward(const sn_trs *pose, const sn_limb pair[2]) {
    return sn_pose_direction(pose, pair[SN_RIGHT].upper, pair[SN_LEFT].upper);
}

/* The direction from the ankles to the hips, which is up for anything that stands. */
static inline sn_vec3 sn_legs_upward(const sn_trs *pose, const sn_limb legs[2]) {
    return sn_v3_direction(sn_pose_midpoint(pose, legs[SN_LEFT].end, legs[SN_RIGHT].end), sn_limbs_centre(pose, legs));
}

static inline bool sn_has_both_arms(const sn_joint_map *map) {
    return map->arms[SN_LEFT].upper != SN_NONE && map->arms[SN_RIGHT].upper != SN_NONE;
}

/* The cosine between the line of the shoulders and that of the hips. */
static inline double sn_sides_agreement(const sn_trs *pose, const sn_joint_map *map) {
    return sn_v3_dot(sn_limbs_leftward(pose, map->arms), sn_limbs_leftward(pose, map->legs));
}
