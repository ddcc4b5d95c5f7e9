#include "character/neutral.h"

/* Rigs put a joint axis along each bone, so an axis near the measured direction is a better guess than the mean. */
static const double AXIS_SNAP = 30 * SN_RADIANS;
static const double HEAD_SNAP = 20 * SN_RADIANS; /* its bone may lean towards the eyes */

static sn_quat mean_local_rotation(const sn_poses *poses, int parent, int node) {
    sn_quat sum = sn_q(0, 0, 0, 0);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        sn_quat local = sn_q_nearest(sn_q_relative(pose[parent].rotation, pose[node].rotation), sum);
        for (int i = 0; i < 4; i++)
            sum.at[i] += local.at[i];
    }
    return sn_q_unit(sum);
}

/* Stands a trunk joint up. Its up is towards the joint `above` it, where that shows; all else comes from `below`,
 * which is already standing. */
static sn_quat stand_joint(const sn_survey *survey, const sn_joint_map *map, const sn_quat *rotations, int below,
                           int joint, int above) {
    const sn_vec3 y = sn_v3(0, 1, 0), x = sn_v3(1, 0, 0);
    sn_vec3 up = sn_v3(0, 0, 0), left = sn_v3(0, 0, 0);
    for (int frame = 0; frame < survey->shapes.frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(&survey->shapes, frame);
        sn_vec3 world_up = sn_trunk_upward(pose, map), world_left = sn_limbs_leftward(pose, map->legs);
        if (below != SN_NONE) {
            world_left = sn_q_rotate(pose[below].rotation, sn_q_unrotate(rotations[below], x));
            if (above != SN_NONE && survey->bones[above].length > 0) world_up = sn_pose_direction(pose, joint, above);
        }
        up = sn_v3_add(up, sn_q_unrotate(pose[joint].rotation, world_up));
        left = sn_v3_add(left, sn_q_unrotate(pose[joint].rotation, world_left));
    }
    return sn_q_between_frames(sn_snap_to_axis(up, joint == map->head ? HEAD_SNAP : AXIS_SNAP),
                               sn_snap_to_axis(left, AXIS_SNAP), y, x);
}

sn_quat *sn_neutral_rotations(const sn_survey *survey, const sn_joint_map *map) {
    const sn_hierarchy *tree = &survey->tree;
    sn_int_list trunk = {0};
    SN_PUSH(survey->arena, trunk, map->hips);
    for (int i = 0; i < map->spine.count; i++)
        SN_PUSH(survey->arena, trunk, map->spine.items[i]);
    for (int i = 0; i < map->neck.count; i++)
        SN_PUSH(survey->arena, trunk, map->neck.items[i]);
    if (map->head != SN_NONE) SN_PUSH(survey->arena, trunk, map->head);

    sn_quat *rotations = SN_ARRAY(survey->arena, sn_quat, tree->count);
    bool *is_set = SN_ARRAY(survey->arena, bool, tree->count);
    for (int i = 0; i < trunk.count; i++) {
        int below = i > 0 ? trunk.items[i - 1] : SN_NONE, above = i + 1 < trunk.count ? trunk.items[i + 1] : SN_NONE;
        rotations[trunk.items[i]] = stand_joint(survey, map, rotations, below, trunk.items[i], above);
        is_set[trunk.items[i]] = true;
    }
    for (int i = 1; i < tree->size[map->hips]; i++) {
        int node = tree->order[tree->place[map->hips] + i], parent = tree->parent[node];
        if (!is_set[node])
            rotations[node] = sn_q_mul(rotations[parent], mean_local_rotation(&survey->shapes, parent, node));
    }
    return rotations;
}

sn_vec3 sn_mean_hinge(const sn_poses *poses, const sn_limb *limb) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        sn_vec3 hinge = sn_v3_cross(sn_pose_direction(pose, limb->upper, limb->middle),
                                    sn_pose_direction(pose, limb->middle, limb->end));
        sum = sn_v3_add(sum, sn_q_unrotate(pose[limb->upper].rotation, hinge));
    }
    return sn_v3_scale(sum, 1.0 / poses->frames.count);
}

sn_vec3 sn_mean_forearm(const sn_poses *poses, const sn_limb *arm) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        sum = sn_v3_add(sum, sn_q_unrotate(pose[arm->end].rotation, sn_pose_direction(pose, arm->middle, arm->end)));
    }
    return sn_v3_unit(sum);
}

/* An ankle is lowest with the heel down. On uneven ground, being the lower of the two still counts for a little. */
static double *standing_weights(const sn_survey *survey, const sn_limb legs[2], sn_side side, sn_vec3 up) {
    static const double HEIGHT_SPREAD = 0.02 /* legs */, LOWER_FOOT_WEIGHT = 0.15;
    const sn_poses *poses = &survey->motion;
    double spread = HEIGHT_SPREAD * sn_limb_length(survey->rest, legs), lowest = INFINITY;
    for (int frame = 0; frame < poses->frames.count; frame++)
        lowest = fmin(lowest, sn_v3_dot(sn_poses_frame(poses, frame)[legs[side].end].position, up));
    double *weights = SN_ARRAY_UNSET(survey->arena, double, poses->frames.count);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        double height = sn_v3_dot(pose[legs[side].end].position, up),
               other = sn_v3_dot(pose[legs[!side].end].position, up);
        weights[frame] = sn_exp((lowest - height) / spread) + LOWER_FOOT_WEIGHT * (height < other + spread);
    }
    return weights;
}

bool sn_standing_up(const sn_survey *survey, const sn_limb legs[2], sn_side side, int joint, sn_vec3 up,
                    sn_vec3 *local_up) {
    /* A narrowing window climbs from the mean to the mode, which heel strikes and toe-offs do not move. */
    static const double windows[] = {SN_PI, 20 * SN_RADIANS, 10 * SN_RADIANS, 6 * SN_RADIANS, 6 * SN_RADIANS};
    static const double LEAST_SUPPORT = 1;
    const double *weights = standing_weights(survey, legs, side, up);
    sn_vec3 mode = sn_v3(0, 0, 0), sum = mode;
    for (int round = 0; round < SN_COUNT(windows); round++) {
        sum = sn_v3(0, 0, 0);
        for (int frame = 0; frame < survey->motion.frames.count; frame++) {
            sn_vec3 seen = sn_q_unrotate(sn_poses_frame(&survey->motion, frame)[joint].rotation, up);
            double apart = sn_v3_distance(seen, mode) / windows[round];
            sum = sn_v3_add_scaled(sum, seen, weights[frame] * sn_exp(-apart * apart / 2));
        }
        mode = sn_v3_unit(sum);
    }
    *local_up = mode;
    return survey->is_animated && sn_v3_length(sum) > LEAST_SUPPORT;
}
