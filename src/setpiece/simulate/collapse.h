/* Runs a model, and records what its pieces do. */
#pragma once

#include "op/op.h"
#include "setpiece/simulate/model.h"

typedef enum sn_incident_kind {
    SN_INCIDENT_BLAST,
    SN_INCIDENT_BREAK,
    SN_INCIDENT_SNAP,
    SN_INCIDENT_IMPACT,
    SN_INCIDENT_KINDS
} sn_incident_kind;

typedef struct sn_incident {
    sn_incident_kind kind;
    double time;
    int piece; /* or SN_NONE */
    sn_vec3 place;
    double size; /* joules of a blast or an impact, kilograms that break away, newtons on a joint */
} sn_incident;

typedef SN_LIST(sn_incident) sn_incidents;

typedef struct sn_collapse {
    SN_LIST(const sn_rigid_move *) frames; /* each has a move for each piece */
    sn_incidents incidents;                /* with at most one impact for each step */
    double *snap_times;                    /* for each joint */
    bool is_at_rest;
} sn_collapse;

/* Marks the model's bonds as they break. Progress runs from `done` to 1. */
bool sn_simulate(sn_step *step, sn_sim_model *model, double done, sn_collapse *out, sn_error *err);
