/* Skeletons of any build, and ways to disguise and move them. */
#pragma once

#include "character/character.h"
#include "scene/poses.h"

typedef enum twist_joints { NO_TWISTS, TWISTS_IN_CHAIN, TWISTS_AS_LEAVES } twist_joints;

/* Metres and degrees. */
typedef struct body_build {
    double leg, ankle_height, hip_width, arm;
    double arm_drop; /* 0 for a T-pose */
    int spine_count;
    twist_joints twists; /* one halfway along each forearm */
    bool has_fingers, has_toes;
    bool is_max_biped; /* thighs under the first spine joint, collars under the neck */
} body_build;

body_build adult_build(void);

/* Stands on y = 0 and faces +Z, with all rotations at zero. Joints are named as in HumanIK: Hips, Spine, Spine1,
 * LeftShoulder, LeftArm, LeftForeArm, LeftHand, LeftHandIndex1, LeftUpLeg, LeftLeg, LeftFoot, LeftToeBase. */
sn_scene *make_humanoid(sn_arena *arena, body_build build);

int joint_named(const sn_scene *scene, const char *name);
void strip_names(sn_scene *scene);
sn_character characterized(sn_arena *arena, const sn_scene *scene);

/* Keys one channel evenly from `from` to `to` over the first take, which is made if need be: 30 fps, one second. */
void key_ramp(sn_scene *scene, const char *joint, sn_channel channel, sn_vec3 from, sn_vec3 to);

sn_poses poses_of(sn_arena *arena, const sn_scene *scene); /* of its first take */

/* The same skeleton and motion on other joint axes. Its rest pose must have no rotations. */
sn_scene *with_random_axes(sn_arena *arena, const sn_scene *scene, uint64_t seed);

/* Likewise with X along each bone and a rest pose of no rotations, which is therefore no standing pose at all. */
sn_scene *with_bones_along_x(sn_arena *arena, const sn_scene *scene);
