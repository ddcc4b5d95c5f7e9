/* Makes a joint between two bones turn about one axis, while the first bone rolls to keep both where they were. */
#pragma once

#include "base/arena.h"
#include "math/quat.h"

/* A joint at one frame. */
typedef struct sn_joint_sample {
    sn_vec3 upper;    /* the bone that leads to it, in its parent's axes */
    sn_vec3 lower;    /* the bone that leaves it, in its own */
    sn_quat rotation; /* in its parent's axes */
} sn_joint_sample;

/* Its rotation is `zero`, and then a turn about `axis`, which is in the parent's axes. */
typedef struct sn_hinge {
    sn_vec3 axis;
    sn_quat zero;
} sn_hinge;

/* The two turns of `lower` about a unit axis that give it an angle of this cosine with `upper` are `straightest` plus
 * and minus `spread`. If there are none, they are the nearest. */
typedef struct sn_bend {
    double straightest, spread;
} sn_bend;

sn_bend sn_bend_about(sn_vec3 axis, sn_vec3 upper, sn_vec3 lower, double cosine);

typedef struct sn_hinge_search {
    const sn_joint_sample *samples;
    int count;
    double tolerance; /* how far the joint may move, in the bones' unit */
    /* The hinges that the rig has already, which are worth `preference` radians more of roll than any other. */
    const sn_hinge *own;
    int own_count;
    double preference;
} sn_hinge_search;

/* The hinge that asks for the least roll of the two bones. */
sn_hinge sn_fit_hinge(sn_arena *arena, const sn_hinge_search *whole);

typedef struct sn_hinge_pose {
    sn_quat parent_turn; /* in the parent's own axes, about the start of the upper bone */
    sn_quat rotation;
} sn_hinge_pose;

/* For samples that are `step` seconds apart. The end of the lower bone stays, and the joint does within the
 * tolerance, unless that would take a flip of the upper bone. Past `most_roll` radians the joint gives way too. */
sn_hinge_pose *sn_follow_hinge(sn_arena *arena, sn_hinge hinge, const sn_joint_sample *samples, int count, double step,
                               double tolerance, double most_roll);
