/* Retargets scenes as the operation does, and keeps all that a test may want to look at. */
#pragma once

#include "motion/retarget/retarget.h"

typedef struct outcome {
    sn_character actor, character;
    sn_scene *scene;
    sn_poses before, after;
    sn_retarget_report report;
} outcome;

/* Of the source's first take. */
outcome retarget(sn_arena *arena, const sn_scene *source, const sn_scene *target);
outcome retarget_with(sn_arena *arena, const sn_scene *source, const sn_scene *target, sn_retarget_settings settings);

const sn_trs *joint_at(const outcome *out, int frame, const char *name);

/* Adds a joint that has no rotation, `offset` from its parent, which may be NULL. */
int add_joint_under(sn_scene *scene, const char *name, const char *parent, sn_vec3 offset);

/* Puts a node at the origin above the one that has no parent and holds `Hips`. */
int add_above_hips(sn_scene *scene, const char *name, sn_node_kind kind);
