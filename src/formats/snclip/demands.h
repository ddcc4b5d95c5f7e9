/* What each joint's motion must get right: the points that it carries, and how far each may be off. */
#pragma once

#include "formats/snclip/source.h"

typedef struct sn_carried_point {
    sn_vec3 at; /* in the joint's own space */
    double limit;
} sn_carried_point;

typedef struct sn_joint_demand {
    bool moves[3];      /* for each slot */
    double size;        /* the longest that any of its axes gets in the world */
    sn_vec3 reach;      /* the precision's, along each of its own axes and in its own units */
    double error;       /* the precision's, less what single precision takes */
    double place_limit; /* of its origin, which leaves room for the joints below */
    /* Its own three, then those of the joints that it carries rigidly, and the origins of those that turn on it. */
    SN_LIST(sn_carried_point) points;
    sn_vec3 pull;     /* the sum of those origins */
    sn_affine spread; /* the inertia of them and of its own points */
    int children;
} sn_joint_demand;

enum { SN_OWN_POINTS = 3 };

sn_joint_demand *sn_joint_demands(sn_arena *arena, const sn_clip_source *source, sn_clip_precision precision);
