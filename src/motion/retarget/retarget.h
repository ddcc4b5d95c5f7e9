/* Moves a take from one humanoid to another. docs/retargeting.md gives the method. */
#pragma once

#include "motion/retarget/plan.h"

/* Adds the actor's take to the character's scene, with its name, timing and events. */
bool sn_retarget_take(const sn_retarget_plan *plan, const sn_scene *actor_scene, const sn_take *take, sn_scene *scene,
                      sn_error *err);
