/* Moves the motion of a puppet's joints onto its controls. */
#pragma once

#include "rig/puppet/puppet.h"
#include "rig/state.h"

/* Replaces the curves of the controls and their frames, so that every control with a `match` is at it on each frame.
 * Those that `left_out` marks stay at rest, and the attributes stay as `state` has them. `miss` gets the farthest, in
 * metres, that the rig then puts a joint from where the take has it. */
bool sn_puppet_capture(const sn_puppet *puppet, const sn_rig_state *state, const bool *left_out, sn_take *take,
                       double *miss, sn_error *err);

/* The farthest that a point within 10 cm of a joint moves between two of its matrices, or a little more. */
double sn_joint_miss(const sn_affine *a, const sn_affine *b);
