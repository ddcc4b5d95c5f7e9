/* Bends limbs so that their ends follow new paths. */
#pragma once

#include "motion/edit/chain.h"
#include "motion/edit/pose_edit.h"

typedef struct sn_reach {
    sn_chain chain;
    sn_trs *goals; /* where the end is to be in each frame, and how turned */
} sn_reach;

/* With the goals where `after` has the end now. */
sn_reach sn_reach_as_posed(const sn_pose_edit *edit, sn_chain chain);

/* One for each of the character's legs. */
sn_reach *sn_reach_for_legs(const sn_pose_edit *edit);

/* Changes `after`. Returns the furthest that the end falls short, in metres. */
double sn_reach_goals(sn_pose_edit *edit, const sn_reach *reach);

/* The same for all of the character's legs. Where one cannot reach, the hips may first sink a little. */
double sn_reach_with_legs(sn_pose_edit *edit, const sn_reach *legs, bool may_sink);
