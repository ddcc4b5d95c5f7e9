/* The chains of joints that a skeleton stands on. */
#pragma once

#include "character/survey.h"

/* Each chain runs from its first joint off the trunk to its lowest. */
typedef struct sn_chain_pair {
    sn_int_list sides[2];
} sn_chain_pair;

typedef struct sn_footing {
    const sn_vec3 *points;        /* where each node is on the whole: up is +Y, forward +Z and left +X */
    int body;                     /* the node that carries it all */
    double ground;                /* the height of the chains' ends */
    SN_LIST(sn_chain_pair) pairs; /* from the rear to the front */
} sn_footing;

/* The mirrored chains that come down to one floor in the mean of these poses. There may be none. */
sn_footing sn_find_footing(const sn_survey *survey, const sn_poses *poses, sn_vec3 up, int within);
