/* Joints without a role: the components that a user names, and the helpers that need no naming. */
#pragma once

#include "motion/retarget/plan.h"

/* Adds the settings' components to a plan. Errors name the component. */
bool sn_plan_components(sn_retarget_plan *plan, sn_notes *notes, sn_error *err);

/* Fails if a component names a joint that the character lacks, or one that it may not drive. */
bool sn_check_components(sn_arena *arena, const sn_skeleton *body, const sn_retarget_settings *settings, sn_error *err);

/* Then adds IK, aim and weapon joints, and whatever else the actor moves under the same name. */
void sn_plan_helpers(sn_retarget_plan *plan, sn_notes *notes);

/* A rule that takes its place from `sources`, measured from the nearest joint above them that the character has too. */
sn_extra_rule sn_extra_from(sn_retarget_plan *plan, sn_extra_kind kind, sn_int_list sources);

/* A rule that keeps `joint` on `leader` as the rest pose has it, or with `snaps` right on it. */
sn_extra_rule sn_extra_following(const sn_retarget_plan *plan, int joint, int leader, bool snaps);

/* The offset with which the rule leaves the joint where the T-pose has it. */
sn_vec3 sn_extra_rest_offset(const sn_retarget_plan *plan, const sn_extra_rule *rule, int joint);

/* Poses a joint that has an extra rule, and already has its place on its anchor. `floor` is the actor's, and
 * `rolls` is as for sn_lay_out. */
void sn_pose_extra(const sn_retarget_plan *plan, int joint, const sn_trs *actor_pose, double floor, double *rolls,
                   sn_trs *pose);

enum { SN_MOST_RIGID_SOURCES = 64 };
