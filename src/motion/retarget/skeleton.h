/* A character with all the nodes around it.
 *
 * A joint's "turn" is its world rotation away from the T-pose. Turns do not depend on joint axes or rest poses, so
 * they are what passes from one skeleton to the other. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

/* Its poses are upright, whichever way its file has it. */
typedef struct sn_skeleton {
    const sn_scene *scene;
    const sn_character *character; /* here the T-pose holds the nodes outside the hips too */
    sn_hierarchy tree;
    const sn_trs *rest;
    int root; /* or SN_NONE */
} sn_skeleton;

sn_skeleton sn_skeleton_of(sn_arena *arena, const sn_scene *scene, const sn_character *character);

static inline bool sn_is_on_body(const sn_skeleton *body, int node) {
    return sn_hierarchy_contains(&body->tree, body->character->joints.hips, node);
}

/* The turn of a body that stands as its file has it. */
static inline sn_quat sn_facing_turn(const sn_character *body) {
    return sn_q_axis_angle(sn_v3(0, 1, 0), sn_atan2(body->facing.x, body->facing.z));
}

static inline sn_quat sn_turn_of(const sn_character *body, const sn_trs *pose, int joint) {
    return sn_q_mul(pose[joint].rotation, sn_q_inverse(body->t_pose[joint].rotation));
}

/* How far a joint lies along the bone from `bone` to `end`: 0 at the one, and 1 at the other. */
static inline double sn_along_bone(const sn_trs *pose, int bone, int end, int joint) {
    sn_vec3 span = sn_v3_sub(pose[end].position, pose[bone].position);
    return sn_v3_dot(sn_v3_sub(pose[joint].position, pose[bone].position), span) / sn_v3_dot(span, span);
}
