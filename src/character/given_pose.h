/* A neutral pose that another file holds, for a skeleton whose own file has none or a wrong one. */
#pragma once

#include "character/anatomy.h"

enum { SN_MOST_GIVEN_POSES = 3 };

typedef struct sn_given_poses {
    const sn_trs *poses[SN_MOST_GIVEN_POSES];
    int count;
    bool has_skin;
} sn_given_poses;

/* The surveyed skeleton in each still pose of `file`, the likeliest to be meant first. Joints are paired by name, and
 * the hips and the long joints of the limbs must be among them. */
bool sn_find_given_poses(const sn_survey *survey, const sn_joint_map *map, const sn_scene *file, sn_given_poses *out,
                         sn_error *err);
