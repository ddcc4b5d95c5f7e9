/* Where each arrow key leads from a node. */
#pragma once

#include "animate/desk.h"

extern const char *const sn_walk_names[SN_WALK_COUNT + 1]; /* ends with NULL */

typedef enum sn_walk_source {
    SN_WALK_NOWHERE,
    SN_WALK_BY_USER,
    SN_WALK_BY_RIG,
    SN_WALK_BY_TWIN,
    SN_WALK_BY_HIERARCHY
} sn_walk_source;

typedef struct sn_walk_step {
    int node; /* or SN_NONE */
    sn_walk_source source;
} sn_walk_step;

typedef struct sn_walker sn_walker;

sn_walker *sn_walker_new(const sn_desk *desk);

/* The user's choice, else the rig's, else a default. From a control, a default leads only to a control. */
sn_walk_step sn_walker_step(const sn_walker *walker, int node, sn_walk direction);

/* Stores the user's choice in a text property of the node, without the namespace if both share one. SN_NONE removes it.
 */
void sn_set_pickwalk(sn_scene *scene, int node, sn_walk direction, int target);
