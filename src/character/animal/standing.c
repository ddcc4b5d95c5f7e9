/* An animal's reference pose: a still pose that stands, or else the mean of the moments in which each leg does. */
#include "character/animal/animal.h"
#include "character/given_pose.h"
#include "character/joint_map.h"
#include "character/posing.h"
#include "character/soles.h"

/* Lengths are in legs. */
static const double UP_SNAP = 35 * SN_RADIANS, SIDE_SNAP = 10 * SN_RADIANS;
static const double AGREEMENT = 0.7;                         /* a cosine */
static const double UNEVEN_FEET = 0.35, LOWEST_HIP = 0.1;    /* in a pose that stands */
static const double MEANT_ASYMMETRY = 0.3, ASYMMETRY = 0.12; /* an artist means a bind pose to be neutral */
static const double PLANTED_SPREAD = 0.05, UNDERNEATH_SPREAD = 0.2, LEAST_WEIGHT = 1e-6;
static const double PAD_THICKNESS = 0.02, NEAR_THE_GUESS = 0.15;

static sn_vec3 legs_upward(const sn_trs *pose, const sn_leg_list *legs) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (const sn_leg *leg = legs->items; leg && leg < legs->items + legs->count; leg++)
        sum = sn_v3_add(sum, sn_pose_direction(pose, leg->joints.end, leg->joints.upper));
    return sn_v3_unit(sum);
}

static sn_vec3 body_leftward(const sn_trs *pose, const sn_joint_map *map) {
    sn_vec3 rear = sn_limbs_leftward(pose, map->legs);
    return sn_has_both_arms(map) ? sn_v3_add(rear, sn_limbs_leftward(pose, map->arms)) : rear;
}

/* The mean over the motion; in the frame of a joint, unless that is SN_NONE. */
static sn_vec3 motion_upward(const sn_survey *survey, const sn_leg_list *legs, int joint) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int frame = 0; frame < survey->motion.frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(&survey->motion, frame);
        sn_vec3 up = legs_upward(pose, legs);
        sum = sn_v3_add(sum, joint == SN_NONE ? up : sn_q_unrotate(pose[joint].rotation, up));
    }
    return sn_v3_scale(sum, 1.0 / survey->motion.frames.count);
}

static bool stands(const sn_trs *pose, const sn_joint_map *map, const sn_leg_list *legs, double asymmetry) {
    sn_vec3 up = sn_snap_to_axis(legs_upward(pose, legs), UP_SNAP), left = sn_v3_unit(body_leftward(pose, map));
    sn_vec3 centre = sn_limbs_centre(pose, map->legs), first_paw = pose[map->legs[SN_LEFT].end].position;
    double size = sn_limb_length(pose, map->legs);
    for (const sn_leg *leg = legs->items; leg && leg < legs->items + legs->count; leg++) {
        sn_vec3 paw = pose[leg->joints.end].position;
        sn_vec3 image = sn_v3_add_scaled(paw, left, -2 * sn_v3_dot(sn_v3_sub(paw, centre), left));
        bool is_mirrored = leg->twin == SN_NONE ||
                           sn_v3_distance(image, pose[legs->items[leg->twin].joints.end].position) < asymmetry * size;
        if (!is_mirrored || !(fabs(sn_v3_dot(sn_v3_sub(paw, first_paw), up)) < UNEVEN_FEET * size) ||
            !(sn_v3_dot(sn_v3_sub(pose[leg->joints.upper].position, paw), up) > LOWEST_HIP * size))
            return false;
    }
    return true;
}

/* With all bones along one axis, a pair of legs seems to stand. The motion has them elsewhere under the hips. */
static bool is_like_motion(const sn_survey *survey, const sn_trs *pose, int hips, const sn_leg_list *legs) {
    return sn_v3_dot(sn_q_unrotate(pose[hips].rotation, legs_upward(pose, legs)),
                     sn_v3_unit(motion_upward(survey, legs, hips))) > AGREEMENT;
}

static sn_stance choose_reference(const sn_survey *survey, const sn_joint_map *map, const sn_leg_list *legs) {
    if (survey->bind && stands(survey->bind, map, legs, MEANT_ASYMMETRY))
        return (sn_stance){SN_REFERENCE_BIND, survey->bind};
    if (!survey->is_animated) return (sn_stance){SN_REFERENCE_REST, survey->rest};
    const sn_stance stills[] = {{SN_REFERENCE_REST, survey->rest}, {SN_REFERENCE_ZERO, survey->zero}};
    for (int i = 0; i < SN_COUNT(stills); i++)
        if (stands(stills[i].pose, map, legs, ASYMMETRY) && is_like_motion(survey, stills[i].pose, map->hips, legs))
            return stills[i];
    return (sn_stance){SN_REFERENCE_MOTION, NULL};
}

static bool take_from_file(const sn_survey *survey, const sn_joint_map *map, const sn_leg_list *legs,
                           const sn_scene *file, sn_stance *out, sn_error *err) {
    sn_given_poses given;
    if (!sn_find_given_poses(survey, map, file, &given, err)) return false;
    for (int i = 0; i < given.count; i++) {
        *out = (sn_stance){SN_REFERENCE_FILE, given.poses[i]};
        if (stands(out->pose, map, legs, MEANT_ASYMMETRY)) return true;
    }
    return sn_fail(err, SN_ERR_INPUT, "the pose file holds no symmetric pose that stands on all its legs");
}

bool sn_animal_stance(const sn_survey *survey, const sn_joint_map *map, const sn_scene *pose_file, sn_stance *out,
                      sn_error *err) {
    const sn_vec3 y = sn_v3(0, 1, 0), x = sn_v3(1, 0, 0);
    sn_leg_list legs = sn_joint_map_legs(survey->arena, map);
    *out = choose_reference(survey, map, &legs);
    if (pose_file && !take_from_file(survey, map, &legs, pose_file, out, err)) return false;

    sn_vec3 moving_up = motion_upward(survey, &legs, SN_NONE);
    sn_vec3 up = sn_snap_to_axis(out->pose ? legs_upward(out->pose, &legs) : moving_up, UP_SNAP);
    sn_vec3 left = out->pose ? sn_snap_to_axis(body_leftward(out->pose, map), SIDE_SNAP) : x;
    bool is_file_wrong = up.y < AGREEMENT && sn_v3_dot(moving_up, up) > AGREEMENT;
    out->to_standard = out->pose ? sn_q_between_frames(up, left, y, x) : sn_q_between(up, y);
    out->upright = is_file_wrong ? out->to_standard : sn_q_identity();
    bool is_square = up.y >= AGREEMENT && (fabs(left.x) == 1 || fabs(left.z) == 1);
    out->facing = is_square ? sn_v3_cross(left, y) : sn_v3(0, 0, 1);
    return true;
}

static sn_vec3 upright_point(const sn_survey *survey, const sn_stance *stance, int frame, int node) {
    return sn_q_rotate(stance->upright, sn_poses_frame(&survey->motion, frame)[node].position);
}

/* A leg stands while its paw is low, and under its hip as it is on the whole. */
static double *standing_weights(const sn_survey *survey, const sn_stance *stance, const sn_limb *leg, int hips) {
    int count = survey->motion.frames.count;
    double size = sn_limb_length(survey->rest, leg), lowest = INFINITY;
    sn_vec3 *reaches = SN_ARRAY_UNSET(survey->arena, sn_vec3, count), usual = sn_v3(0, 0, 0);
    for (int frame = 0; frame < count; frame++) {
        const sn_trs *pose = sn_poses_frame(&survey->motion, frame);
        reaches[frame] =
            sn_q_unrotate(pose[hips].rotation, sn_v3_sub(pose[leg->end].position, pose[leg->upper].position));
        usual = sn_v3_add_scaled(usual, reaches[frame], 1.0 / count);
        lowest = fmin(lowest, upright_point(survey, stance, frame, leg->end).y);
    }
    double *weights = SN_ARRAY_UNSET(survey->arena, double, count);
    for (int frame = 0; frame < count; frame++) {
        double height = (upright_point(survey, stance, frame, leg->end).y - lowest) / (PLANTED_SPREAD * size);
        double away = sn_v3_distance(reaches[frame], usual) / (UNDERNEATH_SPREAD * size);
        weights[frame] = sn_exp(-height - away * away) + LEAST_WEIGHT;
    }
    return weights;
}

/* Sets the mean rotation of a joint and all under it, as seen from the body's heading in each frame. */
static void average_rotations(const sn_survey *survey, const sn_quat *headings, const double *weights, int top,
                              sn_quat *rotations) {
    for (int i = 0; i < survey->tree.size[top]; i++) {
        int node = survey->tree.order[survey->tree.place[top] + i];
        sn_quat sum = sn_q(0, 0, 0, 0);
        for (int frame = 0; frame < survey->motion.frames.count; frame++) {
            sn_quat seen = sn_q_mul(headings[frame], sn_poses_frame(&survey->motion, frame)[node].rotation);
            seen = sn_q_nearest(seen, sum);
            for (int part = 0; part < 4; part++)
                sum.at[part] += weights[frame] * seen.at[part];
        }
        rotations[node] = sn_q_unit(sum);
    }
}

static void rotations_from_motion(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance,
                                  sn_quat *rotations) {
    const sn_vec3 y = sn_v3(0, 1, 0), x = sn_v3(1, 0, 0);
    int count = survey->motion.frames.count;
    sn_leg_list legs = sn_joint_map_legs(survey->arena, map);
    sn_quat *headings = SN_ARRAY_UNSET(survey->arena, sn_quat, count);
    for (int frame = 0; frame < count; frame++)
        headings[frame] = sn_q_between_frames(sn_q_unrotate(stance->upright, y),
                                              body_leftward(sn_poses_frame(&survey->motion, frame), map), y, x);
    double **weights = SN_ARRAY(survey->arena, double *, legs.count), *any = SN_ARRAY(survey->arena, double, count);
    for (int i = 0; i < legs.count; i++) {
        weights[i] = standing_weights(survey, stance, &legs.items[i].joints, map->hips);
        for (int frame = 0; frame < count; frame++)
            any[frame] += weights[i][frame];
    }
    average_rotations(survey, headings, any, map->hips, rotations);
    for (int i = 0; i < legs.count; i++)
        average_rotations(survey, headings, weights[i], legs.items[i].joints.upper, rotations);
}

sn_trs *sn_build_standing_pose(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance) {
    sn_quat *rotations = SN_ARRAY_UNSET(survey->arena, sn_quat, survey->tree.count);
    for (int node = 0; stance->pose && node < survey->tree.count; node++)
        rotations[node] = sn_q_mul(stance->to_standard, stance->pose[node].rotation);
    if (!stance->pose) rotations_from_motion(survey, map, stance, rotations);
    return sn_pose_lay_out(survey, map->hips, rotations, survey->tree.parent);
}

static void aim(const sn_survey *survey, sn_trs *pose, int joint, int child, sn_vec3 direction) {
    sn_pose_turn(&survey->tree, pose, joint, sn_q_between(sn_pose_direction(pose, joint, child), direction));
}

static void lay_in_midplane(const sn_survey *survey, sn_trs *pose, const sn_int_list *chain, int last) {
    for (int i = 0; i < chain->count; i++) {
        int next = i + 1 < chain->count ? chain->items[i + 1] : last;
        if (next == SN_NONE) continue;
        sn_vec3 along = sn_pose_direction(pose, chain->items[i], next);
        aim(survey, pose, chain->items[i], next, sn_v3(0, along.y, along.z));
    }
}

static void make_twins_alike(const sn_survey *survey, sn_trs *pose, const sn_limb *one, const sn_limb *other) {
    const int joints[][2] = {{one->collar, other->collar}, {one->upper, other->upper}, {one->middle, other->middle},
                             {one->hock, other->hock},     {one->end, other->end},     {one->toe, other->toe}};
    const int *from = NULL;
    for (int i = 0; i < SN_COUNT(joints); i++) {
        const int *to = joints[i];
        if (to[0] == SN_NONE || to[1] == SN_NONE) continue;
        if (from) {
            const sn_vec3 flip = sn_v3(-1, 1, 1);
            sn_vec3 mean = sn_v3_add(sn_pose_direction(pose, from[0], to[0]),
                                     sn_v3_mul(sn_pose_direction(pose, from[1], to[1]), flip));
            aim(survey, pose, from[0], to[0], mean);
            aim(survey, pose, from[1], to[1], sn_v3_mul(mean, flip));
        }
        from = to;
    }
}

/* The height of a pair's paws in the motion, while they stand. */
static double planted_height(const sn_survey *survey, const sn_stance *stance, const sn_limb pair[2], int hips) {
    double sum = 0, total = 0;
    for (int side = 0; side < 2; side++) {
        const double *weights = standing_weights(survey, stance, &pair[side], hips);
        for (int frame = 0; frame < survey->motion.frames.count; frame++) {
            sum += weights[frame] * upright_point(survey, stance, frame, pair[side].end).y;
            total += weights[frame];
        }
    }
    return sum / total;
}

static sn_vec3 paws_centre(const sn_trs *pose, const sn_limb pair[2]) {
    return sn_pose_midpoint(pose, pair[SN_LEFT].end, pair[SN_RIGHT].end);
}

/* Each leg was taken from other moments, so the body is pitched until front and rear reach one floor. */
static void even_out(const sn_survey *survey, const sn_stance *stance, const sn_character *character, sn_trs *pose) {
    const sn_joint_map *map = &character->joints;
    lay_in_midplane(survey, pose, &map->spine, SN_NONE);
    lay_in_midplane(survey, pose, &map->neck, map->head);
    lay_in_midplane(survey, pose, &map->tail, SN_NONE);
    for (int i = 0; i < character->legs.count; i++) {
        const sn_leg *leg = &character->legs.items[i];
        if (leg->twin > i) make_twins_alike(survey, pose, &leg->joints, &character->legs.items[leg->twin].joints);
    }
    if (!sn_has_both_arms(map)) return;
    sn_vec3 span = sn_v3_sub(paws_centre(pose, map->arms), paws_centre(pose, map->legs));
    double rise =
        planted_height(survey, stance, map->arms, map->hips) - planted_height(survey, stance, map->legs, map->hips);
    if (span.z > 0)
        sn_pose_turn(&survey->tree, pose, map->hips, sn_q_between(sn_v3(0, span.y, span.z), sn_v3(0, rise, span.z)));
}

/* The floor under a pose that has not been moved yet: where the skin ends or the artist has zero, if those are near
 * the lowest paw or toe. */
static double floor_height(const sn_survey *survey, const sn_stance *stance, const sn_character *character,
                           const sn_trs *pose) {
    double lowest = INFINITY, size = character->leg_length;
    for (int i = 0; i < character->legs.count; i++) {
        const sn_limb *leg = &character->legs.items[i].joints;
        lowest =
            fmin(lowest, fmin(pose[leg->end].position.y, pose[leg->toe == SN_NONE ? leg->end : leg->toe].position.y));
    }
    if (!stance->pose) return lowest - PAD_THICKNESS * size;
    sn_vec3 up = sn_q_unrotate(stance->to_standard, sn_v3(0, 1, 0));
    double zero =
        paws_centre(pose, character->joints.legs).y - sn_v3_dot(paws_centre(stance->pose, character->joints.legs), up);
    if (lowest - zero > -PAD_THICKNESS * size && lowest - zero < NEAR_THE_GUESS * size) return zero;
    double skin = stance->reference == SN_REFERENCE_BIND ? zero + sn_lowest_skin(survey, up) : INFINITY;
    return skin < lowest && lowest - skin < 2 * NEAR_THE_GUESS * size ? skin : lowest - PAD_THICKNESS * size;
}

/* The point of the floor under a joint, as seen from the paw. */
static sn_vec3 sole_point(const sn_trs *pose, int paw, int joint) {
    sn_vec3 under = sn_v3(pose[joint].position.x, 0, pose[joint].position.z);
    return sn_q_unrotate(pose[paw].rotation, sn_v3_sub(under, pose[paw].position));
}

void sn_settle_animal(const sn_survey *survey, const sn_stance *stance, sn_trs *standing, sn_character *character) {
    const sn_joint_map *map = &character->joints;
    if (!stance->pose) even_out(survey, stance, character, standing);
    character->leg_length = (sn_limb_length(standing, &map->legs[0]) + sn_limb_length(standing, &map->legs[1])) / 2;
    sn_vec3 origin = paws_centre(standing, map->legs);
    origin.y = floor_height(survey, stance, character, standing);
    for (int node = 0; node < survey->tree.count; node++)
        standing[node].position = sn_v3_sub(standing[node].position, origin);
    for (int i = 0; i < character->legs.count; i++) {
        sn_leg *leg = &character->legs.items[i];
        int paw = leg->joints.end, toe = leg->joints.toe == SN_NONE ? paw : leg->joints.toe;
        leg->length = sn_limb_length(standing, &leg->joints);
        leg->sole = (sn_sole){.heel = sole_point(standing, paw, paw), .ball = sole_point(standing, paw, toe)};
        if (i < SN_COUNT(character->soles)) character->soles[i] = leg->sole;
    }
}
