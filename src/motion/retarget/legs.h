/* The part of retargeting that rotations alone get wrong: where the pelvis and the feet are. */
#pragma once

#include "motion/retarget/plan.h"
#include "scene/poses.h"
#include "solve/foot_goals.h"

/* For each frame, in the character's legs, over a floor at y = 0. */
typedef struct sn_leg_goals {
    sn_vec3 *pelvis; /* between the hip joints */
    sn_quat *pelvis_turns;
    sn_foot_goal *feet[2];
} sn_leg_goals;

/* `actor_poses` has Y up and the actor's leg as its unit, and its frames are `step` seconds apart. */
sn_leg_goals sn_find_leg_goals(sn_arena *arena, const sn_retarget_plan *plan, const sn_poses *actor_poses, double step);

/* Given a pose whose copying joints have their rotations, places the hips and bends the legs and toes to the goals. */
void sn_reach_leg_goals(const sn_retarget_plan *plan, const sn_leg_goals *goals, int frame, const sn_trs *actor_pose,
                        sn_trs *pose);
