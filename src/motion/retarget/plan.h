/* How each joint of a character gets its motion from an actor. It is worked out once for all takes and frames. */
#pragma once

#include "motion/retarget/settings.h"
#include "motion/retarget/skeleton.h"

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

typedef enum sn_extra_kind {
    SN_EXTRA_ROTATION, /* takes a turn as a copying joint does */
    SN_EXTRA_PARENT,   /* takes the place and the turn of one source */
    SN_EXTRA_RIGID,    /* those of a rigid fit to several */
    SN_EXTRA_FOLLOW,   /* keeps its place on `own_base` */
    SN_EXTRA_NAMESAKE, /* does on `own_base` what its source does on `base` */
} sn_extra_kind;

/* What moves a joint that has no role, or overrules one that has, once the body is posed. */
typedef struct sn_extra_rule {
    sn_extra_kind kind;
    sn_copy_rule copy;
    sn_twist_rule twist; /* a follower's, if its share is not 0 */
    sn_int_list sources;
    int base, own_base; /* the actor's joint that places are measured from, and the character's; or both SN_NONE */
    bool is_loose;      /* it leaves its place on its anchor */
    bool is_snapped;    /* a follower that lies right on its leader, though it rests elsewhere */
    sn_vec3 offset;     /* metres, in the T-pose */
} sn_extra_rule;

typedef struct sn_joint_rule {
    sn_drive drive;
    sn_copy_rule copy;
    sn_twist_rule twist;
    const sn_extra_rule *extra; /* or NULL */
    sn_quat local_rotation;     /* these two are on its anchor, in the T-pose */
    sn_vec3 local_position;
} sn_joint_rule;

typedef struct sn_retarget_plan {
    sn_arena *arena;
    sn_skeleton from, to;
    const sn_character *actor, *character; /* those of the two bodies */
    const sn_retarget_settings *settings;
    double grip_scale;
    sn_joint_rule *rules; /* for each of the character's nodes */
    bool *is_source;      /* for each of the actor's: whether it is needed */
    int *counterparts;    /* likewise: the character's joint that stands for it, or SN_NONE */
} sn_retarget_plan;

/* Plans the joints that have a role. extras.h plans the others. The settings are borrowed. */
sn_retarget_plan sn_plan_retarget(sn_arena *arena, sn_skeleton from, sn_skeleton to,
                                  const sn_retarget_settings *settings);

/* The rule for link `index` of `count`, which spreads the bend of a chain of the actor's that rises from `base`. */
sn_copy_rule sn_plan_chain_link(sn_retarget_plan *plan, int joint, int index, int count, int base,
                                const sn_int_list *sources);

/* The rule for a twist joint at `along` (0 to 1) of the bone from `bone` to `end`. */
sn_twist_rule sn_plan_twist(const sn_character *character, int bone, int end, bool is_upper, double along);

/* The turn that a copying joint takes from a pose of the actor. */
sn_quat sn_copied_turn(const sn_character *actor, const sn_copy_rule *rule, const sn_trs *actor_pose);

/* The actor's leg for the character's leg of that index, or NULL. */
const sn_leg *sn_leg_counterpart(const sn_retarget_plan *plan, int leg);
