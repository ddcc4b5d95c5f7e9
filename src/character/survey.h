/* The evidence about a skeleton that characterization works from. Poses are as in a pose buffer. */
#pragma once

#include "character/names.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"

typedef struct sn_bone_facts {
    sn_name_hint hint;
    bool is_bone;   /* not a camera or a mesh that merely hangs on the skeleton */
    bool is_active; /* it moves skin; without a skin, it turns in the takes; without those, it has children */
    bool leads_to_active;
    double length; /* from its parent */
    double reach;  /* the longest way down through its descendants */
} sn_bone_facts;

typedef struct sn_survey {
    sn_arena *arena;
    const sn_scene *scene;
    sn_hierarchy tree;
    const sn_bone_facts *bones;
    const sn_trs *rest, *zero;
    const sn_trs *bind; /* NULL without a skin */
    sn_poses motion;    /* a few frames spread over the takes; the rest pose if nothing is animated */
    sn_poses shapes;    /* the poses to judge anatomy by: the bind pose if there is one, and otherwise `motion` */
    bool is_animated;
} sn_survey;

sn_survey sn_survey_of(sn_arena *arena, const sn_scene *scene);

static inline sn_vec3 sn_pose_midpoint(const sn_trs *pose, int a, int b) {
    return sn_v3_lerp(pose[a].position, pose[b].position, 0.5);
}

static inline sn_vec3 sn_pose_direction(const sn_trs *pose, int from, int to) {
    return sn_v3_direction(pose[from].position, pose[to].position);
}

static inline double sn_pose_distance(const sn_trs *pose, int a, int b) {
    return sn_v3_distance(pose[a].position, pose[b].position);
}

/* One pose in which the joints are where a body has them. */
static inline const sn_trs *sn_survey_shape(const sn_survey *survey) {
    return sn_poses_frame(&survey->shapes, 0);
}

/* The nodes below `ancestor`, down to and including `node`. */
sn_int_list sn_survey_path(const sn_survey *survey, int ancestor, int node);
