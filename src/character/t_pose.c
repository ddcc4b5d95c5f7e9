#include "character/t_pose.h"

#include "character/neutral.h"
#include "character/posing.h"

static const double CLEAR_BEND = 0.2;                  /* the sine of a bend that shows a hinge's axis */
static const double HINGE_TOLERANCE = 12 * SN_RADIANS; /* below these, the reference pose is taken at its word */
static const double PALM_TOLERANCE = 25 * SN_RADIANS, THUMB_TOLERANCE = 70 * SN_RADIANS;
static const double SOLE_TOLERANCE = 6 * SN_RADIANS;
static const double MOST_SOLE_ERROR = 30 * SN_RADIANS; /* past this, the feet are not standing in the motion */
static const double MOST_SOLE_GUESS = 60 * SN_RADIANS; /* the same, when the mean pose is all that there is */
static const double MOST_WRIST_BEND = 50 * SN_RADIANS;
static const double NEAR_ZERO_POSE = 75 * SN_RADIANS, MOST_CURL = 120 * SN_RADIANS;

typedef struct builder {
    const sn_survey *survey;
    const sn_joint_map *map;
    const sn_stance *stance;
    sn_trs *pose;
} builder;

static void turn(builder *b, int joint, sn_quat rotation) {
    sn_pose_turn(&b->survey->tree, b->pose, joint, rotation);
}

static void set_rotation(builder *b, int joint, sn_quat rotation) {
    turn(b, joint, sn_q_mul(rotation, sn_q_inverse(b->pose[joint].rotation)));
}

static void aim(builder *b, int joint, int child, sn_vec3 direction) {
    turn(b, joint, sn_q_between(sn_pose_direction(b->pose, joint, child), direction));
}

/* Rolls a joint about `axis` so that `now` points to `wanted`, unless it is within the tolerance. */
static void roll(builder *b, int joint, sn_vec3 axis, sn_vec3 now, sn_vec3 wanted, double tolerance) {
    double angle = sn_atan2(sn_v3_dot(sn_v3_cross(now, wanted), axis), sn_v3_dot(now, wanted));
    if (fabs(angle) > tolerance) turn(b, joint, sn_q_axis_angle(axis, angle));
}

/* A mean pose holds the actor's habits. Most rigs have these joints neutral at zero, even if the rest is not. */
static void prefer_zero(builder *b, int joint, double most_angle) {
    if (b->stance->pose) return;
    int parent = b->survey->tree.parent[joint];
    sn_quat local = sn_q_relative(b->survey->zero[parent].rotation, b->survey->zero[joint].rotation);
    sn_quat at_zero = sn_q_mul(b->pose[parent].rotation, local);
    if (sn_q_angle(at_zero, b->pose[joint].rotation) < most_angle) set_rotation(b, joint, at_zero);
}

/* Lays a limb along `direction`, rolled so that its middle joint would bend about `hinge`. */
static void straighten(builder *b, const sn_limb *limb, sn_vec3 direction, sn_vec3 hinge) {
    aim(b, limb->upper, limb->middle, direction);
    sn_vec3 bent_about = sn_v3_cross(direction, sn_pose_direction(b->pose, limb->middle, limb->end));
    if (sn_v3_length(bent_about) > CLEAR_BEND && sn_v3_dot(bent_about, hinge) > (b->stance->pose ? 0 : -1))
        roll(b, limb->upper, direction, bent_about, hinge, 0);
    aim(b, limb->middle, limb->end, direction);
    prefer_zero(b, limb->middle, NEAR_ZERO_POSE);

    /* Some skeletons have the elbow's hinge rolled against the hand. Only the upper bone takes that roll. */
    sn_vec3 moved_about = sn_q_rotate(b->pose[limb->upper].rotation, sn_mean_hinge(&b->survey->shapes, limb));
    if (b->stance->pose && !b->survey->bind && sn_v3_length(moved_about) > CLEAR_BEND &&
        sn_v3_dot(moved_about, hinge) > 0) {
        sn_quat lower = b->pose[limb->middle].rotation;
        roll(b, limb->upper, direction, moved_about, hinge, HINGE_TOLERANCE);
        set_rotation(b, limb->middle, lower);
    }
    aim(b, limb->middle, limb->end, direction);
}

static sn_vec3 knuckle(const builder *b, const sn_limb *arm, int finger) {
    const sn_int_list *joints = &arm->fingers[finger];
    /* A thumb's first joint may sit in the wrist, where it shows no direction. */
    return sn_v3_sub(b->pose[finger == 0 ? *SN_LAST(*joints) : joints->items[0]].position, b->pose[arm->end].position);
}

/* Some skeletons rest with their hands hanging, and some have an end marker that points anywhere. The motion tells
 * them apart: on the whole, a hand carries on the line of its forearm. */
static void straighten_bare_hand(builder *b, const sn_limb *arm, sn_vec3 outward) {
    int tip = b->survey->tree.first_child[arm->end];
    if (tip == SN_NONE || b->survey->bind || !b->survey->is_animated) return;
    sn_vec3 forearm = sn_q_rotate(b->pose[arm->end].rotation, sn_mean_forearm(&b->survey->motion, arm));
    double as_marked = sn_v3_angle(forearm, sn_pose_direction(b->pose, arm->end, tip));
    if (b->survey->bones[tip].length > 0 && as_marked + PALM_TOLERANCE < sn_v3_angle(forearm, outward))
        aim(b, arm->end, tip, outward);
}

/* Puts the palm down and the thumb forward, as far as the fingers show them. */
static void pose_hand(builder *b, const sn_limb *arm, sn_vec3 outward) {
    const sn_vec3 forward = sn_v3(0, 0, 1);
    int first = SN_NONE, last = SN_NONE;
    for (int finger = 1; finger < SN_FINGER_COUNT; finger++) {
        if (!arm->fingers[finger].count) continue;
        if (first == SN_NONE) first = finger;
        last = finger;
    }
    prefer_zero(b, arm->end, NEAR_ZERO_POSE);
    for (int finger = 0; finger < SN_FINGER_COUNT; finger++)
        for (int i = 0; i < arm->fingers[finger].count; i++)
            prefer_zero(b, arm->fingers[finger].items[i], i == 0 ? NEAR_ZERO_POSE : MOST_CURL);
    if (first == SN_NONE) {
        straighten_bare_hand(b, arm, outward);
        return;
    }
    sn_vec3 along = sn_v3_add(knuckle(b, arm, first), knuckle(b, arm, last));
    if (!b->stance->pose || sn_v3_angle(along, outward) < MOST_WRIST_BEND)
        turn(b, arm->end, sn_q_between(along, outward));
    if (first != last)
        roll(b, arm->end, outward, sn_v3_sub(knuckle(b, arm, first), knuckle(b, arm, last)), forward,
             b->stance->pose ? PALM_TOLERANCE : 0);
    else if (arm->fingers[0].count)
        roll(b, arm->end, outward, knuckle(b, arm, 0), forward, THUMB_TOLERANCE);
}

/* Tilts a foot or a toe to lie as it does when the motion has it on the ground. */
static void level(builder *b, sn_side side, int joint) {
    const sn_vec3 y = sn_v3(0, 1, 0);
    sn_vec3 local_up;
    if (joint == SN_NONE ||
        !sn_standing_up(b->survey, b->map->legs, side, joint, sn_q_unrotate(b->stance->upright, y), &local_up))
        return;
    sn_vec3 up = sn_q_rotate(b->pose[joint].rotation, local_up);
    double error = sn_v3_angle(up, y);
    if (b->stance->pose ? error > SOLE_TOLERANCE && error < MOST_SOLE_ERROR : error < MOST_SOLE_GUESS)
        turn(b, joint, sn_q_between(up, y));
}

static void pose_leg(builder *b, sn_side side) {
    const sn_limb *leg = &b->map->legs[side];
    const sn_vec3 down = sn_v3(0, -1, 0);
    sn_quat planted = b->pose[leg->end].rotation;
    straighten(b, leg, down, sn_v3(1, 0, 0));
    /* An artist keeps the soles flat however the legs are spread; a mocap skeleton's feet follow its legs. */
    bool is_meant = b->stance->reference == SN_REFERENCE_BIND || b->stance->reference == SN_REFERENCE_HUMANIK ||
                    b->stance->is_from_skinned_file;
    if (is_meant || (b->stance->pose && (b->survey->bind || !b->survey->is_animated)))
        set_rotation(b, leg->end, planted);
    if (is_meant) return;
    level(b, side, leg->end);
    int tip = sn_find_foot_tip(b->survey, leg);
    if (!b->stance->pose && tip != SN_NONE)
        roll(b, leg->end, down, sn_pose_direction(b->pose, leg->end, tip), sn_v3(0, 0, 1), 0);
    level(b, side, leg->toe);
}

sn_trs *sn_build_t_pose(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance, const int *anchors) {
    sn_quat *rotations =
        stance->pose ? SN_ARRAY_UNSET(survey->arena, sn_quat, survey->tree.count) : sn_neutral_rotations(survey, map);
    for (int node = 0; stance->pose && node < survey->tree.count; node++)
        rotations[node] = sn_q_mul(stance->to_standard, stance->pose[node].rotation);

    builder b = {
        .survey = survey, .map = map, .stance = stance, .pose = sn_pose_lay_out(survey, map->hips, rotations, anchors)};
    for (int side = 0; side < 2; side++) {
        pose_leg(&b, (sn_side)side);
        if (map->arms[side].upper == SN_NONE) continue;
        sn_vec3 outward = sn_v3(side == SN_LEFT ? 1 : -1, 0, 0);
        straighten(&b, &map->arms[side], outward, sn_v3_cross(outward, sn_v3(0, 0, 1)));
        pose_hand(&b, &map->arms[side], outward);
    }
    return b.pose;
}
