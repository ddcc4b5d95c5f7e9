/* The part that each node of a scene plays in a simulation. */
#pragma once

#include "scene/hierarchy.h"
#include "scene/poses.h"
#include "setpiece/simulate/setup.h"

typedef enum sn_sim_role {
    SN_SIM_NO_PART,
    SN_SIM_OBSTACLE,
    SN_SIM_PIECE,
    SN_SIM_INSIDE, /* a mesh of a piece above it */
} sn_sim_role;

typedef struct sn_sim_stage {
    sn_step *step;
    sn_scene *scene;
    const sn_sim_setup *setup;
    sn_take *take; /* its range is the longest that the simulation may run */
    sn_hierarchy tree;
    sn_poses keyed; /* what the take showed before; a single frame if it had no keys */
    /* For each node: */
    sn_sim_role *roles;
    bool *is_keyed, *is_fragment;
} sn_sim_stage;

bool sn_sim_cast(sn_sim_stage *stage, sn_error *err);

/* Marks the nodes that the names fit, and those below them. NULL on failure. */
bool *sn_sim_mark(const sn_sim_stage *stage, sn_text_list names, sn_error *err);

/* Seconds from the take's start, and HUGE_VAL from its end on. A time that is not stated leaves `out` as it is. */
bool sn_sim_seconds(const sn_sim_stage *stage, const sn_time *time, double *out, sn_error *err);
