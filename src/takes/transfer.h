/* Moves takes from one scene to another that has the same skeleton. */
#pragma once

#include "takes/pairing.h"

typedef struct sn_transfer {
    const sn_pairing *pair;
    const sn_quat *turns; /* from sn_joint_axes */
    const bool *carried;  /* the source's nodes whose poses the target's take on */
    bool is_exact;        /* the two are built alike, so curves and layers go over as they are */
} sn_transfer;

sn_transfer sn_plan_transfer(const sn_pairing *pair, sn_quat relabelling);

/* Adds the take to the target. Unless that is exact, it is keyed on each of the source's frames, with every joint
 * where the source has it in the world; the source's own take is then left baked. */
bool sn_transfer_take(const sn_transfer *plan, sn_take *take, sn_notes *notes, sn_error *err);
