/* How each joint of a character gets its rotation from an actor. It is worked out once for all takes and frames.
 *
 * A joint's "turn" is its world rotation away from the T-pose. Turns do not depend on joint axes or rest poses, so
 * they are what passes from one skeleton to the other. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

typedef enum sn_drive {
    SN_DRIVE_FOLLOW, /* keeps its place on its anchor */
    SN_DRIVE_COPY,   /* takes the turn of a joint of the actor, or a blend of two */
    SN_DRIVE_TWIST,  /* follows a long bone, and takes a share of the roll at one of its ends */
} sn_drive;

typedef struct sn_copy_rule {
    int source, next_source;
    double blend;
    int aim_at;     /* the actor's joint at which the bone must point exactly, or SN_NONE */
    sn_quat t_pose; /* the rotation to which the turn is applied */
} sn_copy_rule;

typedef struct sn_twist_rule {
    int bone, neighbour; /* the roll is the neighbour's, relative to the bone */
    sn_vec3 axis;        /* in the T-pose */
    double share;
} sn_twist_rule;

typedef struct sn_joint_rule {
    sn_drive drive;
    sn_copy_rule copy;
    sn_twist_rule twist;
    sn_quat local_rotation; /* these two are on its anchor, in the T-pose */
    sn_vec3 local_position;
} sn_joint_rule;

typedef struct sn_retarget_plan {
    const sn_character *actor, *character;
    sn_hierarchy tree;          /* the character's */
    const sn_joint_rule *rules; /* for each of its nodes; only those from the hips down mean anything */
    sn_int_list sources;        /* the actor's joints that are needed */
    const int *counterparts;    /* for each node of the actor, the character's joint with its role, or SN_NONE */
} sn_retarget_plan;

sn_retarget_plan sn_plan_retarget(sn_arena *arena, const sn_scene *actor_scene, const sn_character *actor,
                                  const sn_scene *scene, const sn_character *character);

static inline sn_quat sn_turn_of(const sn_character *body, const sn_trs *pose, int joint) {
    return sn_q_mul(pose[joint].rotation, sn_q_inverse(body->t_pose[joint].rotation));
}

/* The turn that a copying joint takes from a pose of the actor. */
sn_quat sn_copied_turn(const sn_character *actor, const sn_copy_rule *rule, const sn_trs *actor_pose);
