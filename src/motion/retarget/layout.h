/* Applies a plan's rules to one pose. Lists of nodes have parents before children. */
#pragma once

#include "motion/retarget/plan.h"

/* The hips and all below them. */
sn_int_list sn_body_nodes(const sn_skeleton *skeleton);

/* Gives the copying joints their rotations. */
void sn_copy_turns(const sn_retarget_plan *plan, sn_int_list nodes, const sn_trs *actor_pose, sn_trs *pose);

/* Gives each node but the hips its position, and its rotation if that follows from other joints. `rolls` keeps an
 * angle for each node from one frame to the next, so that a wrist can pass half a turn without a pop. */
void sn_lay_out(const sn_retarget_plan *plan, sn_int_list nodes, double *rolls, sn_trs *pose);

/* The turn of a twist joint. `roll` is its entry of those angles. */
sn_quat sn_twisted_turn(const sn_character *character, const sn_twist_rule *rule, const sn_trs *pose, double *roll);

/* Turns a joint as it takes to bring one direction to another. */
static inline void sn_swing(sn_trs *joint, sn_vec3 from, sn_vec3 to) {
    joint->rotation = sn_q_mul(sn_q_between(from, to), joint->rotation);
}
