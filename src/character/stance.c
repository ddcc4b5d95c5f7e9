#include "character/stance.h"

#include "character/bind_pose.h"
#include "character/given_pose.h"
#include "character/humanik.h"

static const double UP_SNAP = 35 * SN_RADIANS, SIDE_SNAP = 10 * SN_RADIANS;
static const double AGREEMENT = 0.7;       /* cosine between the reference pose's up and the motion's */
static const double CLEARLY_BETTER = 0.01; /* in asymmetry */

typedef struct strictness {
    double leg_angle; /* between a leg's bones and the trunk */
    double asymmetry; /* legs */
} strictness;

/* An artist means a bind pose to be neutral, even a crouching one. Other poses have to show it. */
static const strictness MEANT = {65 * SN_RADIANS, 0.3}, UNKNOWN = {35 * SN_RADIANS, 0.12};

sn_vec3 sn_snap_to_axis(sn_vec3 direction, double angle) {
    direction = sn_v3_unit(direction);
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.at[axis]) < sn_cos(angle)) continue;
        sn_vec3 snapped = sn_v3(0, 0, 0);
        snapped.at[axis] = copysign(1, direction.at[axis]);
        return snapped;
    }
    return direction;
}

sn_vec3 sn_trunk_upward(const sn_trs *pose, const sn_joint_map *map) {
    sn_vec3 pelvis = sn_limbs_centre(pose, map->legs);
    if (sn_has_both_arms(map)) return sn_v3_direction(pelvis, sn_limbs_centre(pose, map->arms));
    if (map->head != SN_NONE) return sn_v3_direction(pelvis, pose[map->head].position);
    return sn_legs_upward(pose, map->legs);
}

/* How far the worst joint of a pair of limbs is from the mirror image of its twin, in legs. */
static double asymmetry(const sn_trs *pose, const sn_joint_map *map, const sn_limb pair[2]) {
    sn_vec3 centre = sn_limbs_centre(pose, map->legs), normal = sn_limbs_leftward(pose, map->legs);
    const int twins[][2] = {
        {pair[0].upper, pair[1].upper}, {pair[0].middle, pair[1].middle}, {pair[0].end, pair[1].end}};
    double worst = 0;
    for (int i = 0; i < SN_COUNT(twins); i++) {
        sn_vec3 left = pose[twins[i][0]].position;
        sn_vec3 mirrored = sn_v3_add_scaled(left, normal, -2 * sn_v3_dot(sn_v3_sub(left, centre), normal));
        worst = fmax(worst, sn_v3_distance(mirrored, pose[twins[i][1]].position));
    }
    return worst / sn_limb_length(pose, map->legs);
}

/* The pose's asymmetry if it stands within the limits, and otherwise infinity. */
static double standing_error(const sn_trs *pose, const sn_joint_map *map, strictness limits) {
    sn_vec3 up = sn_trunk_upward(pose, map);
    for (int side = 0; side < 2; side++) {
        const sn_limb *leg = &map->legs[side];
        if (sn_v3_dot(sn_pose_direction(pose, leg->middle, leg->upper), up) < sn_cos(limits.leg_angle)) return INFINITY;
        if (sn_v3_dot(sn_pose_direction(pose, leg->end, leg->middle), up) < sn_cos(limits.leg_angle)) return INFINITY;
    }
    double error = asymmetry(pose, map, map->legs);
    if (sn_has_both_arms(map))
        error = sn_sides_agreement(pose, map) > AGREEMENT ? fmax(error, asymmetry(pose, map, map->arms)) : INFINITY;
    return error < limits.asymmetry ? error : INFINITY;
}

/* A stance that was stored before the joints were given other axes would twist every limb. */
static bool has_same_joint_axes(const sn_trs *pose, const sn_trs *rest, const sn_joint_map *map) {
    static const double SAME_AXIS = 10 * SN_RADIANS;
    const sn_limb *limbs[] = {&map->legs[SN_LEFT], &map->legs[SN_RIGHT], &map->arms[SN_LEFT], &map->arms[SN_RIGHT]};
    for (int i = 0; i < SN_COUNT(limbs); i++) {
        const int joints[] = {limbs[i]->upper, limbs[i]->middle, limbs[i]->end};
        for (int k = 0; k < 2 && joints[0] != SN_NONE; k++) {
            sn_vec3 stated = sn_q_unrotate(pose[joints[k]].rotation, sn_pose_direction(pose, joints[k], joints[k + 1]));
            sn_vec3 own = sn_q_unrotate(rest[joints[k]].rotation, sn_pose_direction(rest, joints[k], joints[k + 1]));
            if (!(sn_v3_angle(stated, own) < SAME_AXIS)) return false;
        }
    }
    return true;
}

static sn_stance choose_reference(const sn_survey *survey, const sn_joint_map *map) {
    const sn_trs *defined =
        sn_humanik_pose(survey->arena, survey->scene, &survey->tree, sn_humanik_find(survey->scene, map->hips));
    if (defined && isfinite(standing_error(defined, map, MEANT)) && has_same_joint_axes(defined, survey->rest, map))
        return (sn_stance){SN_REFERENCE_HUMANIK, defined};
    if (survey->bind && isfinite(standing_error(survey->bind, map, MEANT)))
        return (sn_stance){SN_REFERENCE_BIND, survey->bind};
    double rest = standing_error(survey->rest, map, survey->is_animated ? UNKNOWN : MEANT),
           zero = standing_error(survey->zero, map, UNKNOWN);
    if (zero + CLEARLY_BETTER < rest) return (sn_stance){SN_REFERENCE_ZERO, survey->zero};
    return isfinite(rest) ? (sn_stance){SN_REFERENCE_REST, survey->rest} : (sn_stance){SN_REFERENCE_MOTION, NULL};
}

static sn_vec3 motion_upward(const sn_survey *survey, const sn_joint_map *map) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int frame = 0; frame < survey->motion.frames.count; frame++)
        sum = sn_v3_add(sum, sn_legs_upward(sn_poses_frame(&survey->motion, frame), map->legs));
    return sn_v3_scale(sum, 1.0 / survey->motion.frames.count);
}

static sn_stance oriented(const sn_survey *survey, const sn_joint_map *map, sn_stance stance) {
    const sn_vec3 y = sn_v3(0, 1, 0), x = sn_v3(1, 0, 0);
    stance.to_standard = stance.upright = sn_q_identity();
    stance.facing = sn_v3(0, 0, 1);
    if (!stance.pose) return stance;

    sn_vec3 up =
        sn_snap_to_axis(sn_v3_add(sn_legs_upward(stance.pose, map->legs), sn_trunk_upward(stance.pose, map)), UP_SNAP);
    sn_vec3 left = sn_snap_to_axis(sn_limbs_leftward(stance.pose, map->legs), SIDE_SNAP);
    stance.to_standard = sn_q_between_frames(up, left, y, x);
    if (up.y < AGREEMENT) {
        /* The file is wrong about up only if its motion says so too: a reference pose alone may lie any way. */
        if (sn_v3_dot(motion_upward(survey, map), up) > AGREEMENT) stance.upright = stance.to_standard;
    } else if (fabs(left.x) == 1 || fabs(left.z) == 1) {
        stance.facing = sn_v3_cross(left, y);
    }
    return stance;
}

sn_stance sn_stance_of(const sn_survey *survey, const sn_joint_map *map) {
    return oriented(survey, map, choose_reference(survey, map));
}

bool sn_stance_from_file(const sn_survey *survey, const sn_joint_map *map, const sn_scene *file, sn_stance *out,
                         sn_error *err) {
    sn_given_poses given;
    if (!sn_find_given_poses(survey, map, file, &given, err)) return false;
    for (int i = 0; i < given.count; i++) {
        if (!isfinite(standing_error(given.poses[i], map, MEANT))) continue;
        if (!has_same_joint_axes(given.poses[i], survey->rest, map))
            return sn_fail(err, SN_ERR_INPUT, "the pose file's joints have other axes, so it is of another skeleton");
        *out = oriented(survey, map, (sn_stance){SN_REFERENCE_FILE, given.poses[i]});
        out->is_from_skinned_file = given.has_skin;
        return true;
    }
    return sn_fail(err, SN_ERR_INPUT, "the pose file holds no symmetric standing pose, such as a T-pose or an A-pose");
}
