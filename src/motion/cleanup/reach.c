#include "motion/cleanup/reach.h"

#include "character/survey.h"
#include "solve/hinge.h"
#include "solve/signal.h"

#define NEARLY_STRAIGHT 0.05 /* the sine of a bend that says as much about its plane as the limb's habit does */
#define LONGEST_REACH 0.998  /* of a leg's length: beyond it a knee snaps */
#define DEEPEST_SINK 0.06    /* legs */
#define SINKING_TIME 0.1     /* seconds */

sn_reach sn_reach_as_posed(const sn_pose_edit *edit, sn_chain chain) {
    sn_reach reach = {chain, SN_ARRAY_UNSET(edit->arena, sn_trs, edit->frames.count)};
    for (int frame = 0; frame < edit->frames.count; frame++)
        reach.goals[frame] = sn_poses_frame(&edit->after, frame)[chain.end];
    return reach;
}

sn_reach *sn_reach_for_legs(const sn_pose_edit *edit) {
    sn_reach *legs = SN_ARRAY_UNSET(edit->arena, sn_reach, edit->character->legs.count);
    for (int leg = 0; leg < edit->character->legs.count; leg++) {
        const sn_limb *limb = &edit->character->legs.items[leg].joints;
        legs[leg] = sn_reach_as_posed(edit, (sn_chain){limb->upper, limb->middle, limb->end});
    }
    return legs;
}

/* In the upper joint's axes, and as long as the sine of the bend. */
static sn_vec3 bend_axis(const sn_trs *pose, sn_chain chain) {
    return sn_q_unrotate(pose[chain.upper].rotation, sn_v3_cross(sn_pose_direction(pose, chain.upper, chain.middle),
                                                                 sn_pose_direction(pose, chain.middle, chain.end)));
}

/* A limb that the take never bends is taken to bend as a knee does if it hangs down, and otherwise as an elbow. */
static sn_vec3 usual_axis(const sn_pose_edit *edit, sn_chain chain) {
    const sn_trs *neutral = edit->character ? edit->character->t_pose : edit->rest;
    sn_vec3 bone = sn_pose_direction(neutral, chain.upper, chain.middle);
    sn_vec3 guess = sn_v3_cross(bone, sn_v3(0, 0, bone.y < -0.5 ? -1 : 1));
    if (sn_v3_length(guess) < NEARLY_STRAIGHT) guess = sn_v3_perpendicular(bone);
    sn_vec3 sum = sn_v3_scale(sn_q_unrotate(neutral[chain.upper].rotation, guess), NEARLY_STRAIGHT);
    for (int frame = 0; frame < edit->frames.count; frame++)
        sum = sn_v3_add_scaled(sum, bend_axis(sn_poses_frame(&edit->after, frame), chain), 1.0 / edit->frames.count);
    return sn_v3_unit(sum);
}

static void bend_to_span(const sn_hierarchy *tree, sn_trs *pose, sn_chain chain, sn_vec3 usual, double span) {
    static const double ENGAGED = 0.002; /* of the limb's length */
    sn_vec3 upper = sn_v3_sub(pose[chain.middle].position, pose[chain.upper].position);
    sn_vec3 lower = sn_v3_sub(pose[chain.end].position, pose[chain.middle].position), own = bend_axis(pose, chain);
    double a = sn_v3_length(upper), b = sn_v3_length(lower);
    if (!(a * b > 0)) return;
    if (sn_v3_dot(own, usual) < 0) own = sn_v3_reflect(own, usual);
    sn_vec3 axis = sn_q_rotate(pose[chain.upper].rotation, sn_v3_unit(sn_v3_add_scaled(own, usual, NEARLY_STRAIGHT)));
    sn_bend bend = sn_bend_about(axis, upper, lower, (span * span - a * a - b * b) / (2 * a * b));
    double angle = remainder(bend.straightest + bend.spread, 2 * SN_PI);
    /* A limb that is locked backwards comes forwards only as far as there is something to correct. */
    if (bend.straightest > 0)
        angle *= sn_smoothstep(0, ENGAGED * (a + b), fabs(span - sn_v3_length(sn_v3_add(upper, lower))));
    sn_pose_carry(tree, pose, chain.middle, sn_q_axis_angle(axis, angle), pose[chain.middle].position);
}

double sn_reach_goals(sn_pose_edit *edit, const sn_reach *reach) {
    sn_chain chain = reach->chain;
    sn_vec3 usual = usual_axis(edit, chain);
    double shortfall = 0;
    for (int frame = 0; frame < edit->frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(&edit->after, frame), goal = reach->goals[frame];
        sn_vec3 start = pose[chain.upper].position;
        if (sn_v3_distance(goal.position, pose[chain.end].position) > 1e-9) {
            bend_to_span(&edit->tree, pose, chain, usual, sn_v3_distance(start, goal.position));
            sn_quat swing = sn_q_between(sn_v3_sub(pose[chain.end].position, start), sn_v3_sub(goal.position, start));
            sn_pose_carry(&edit->tree, pose, chain.upper, swing, start);
        }
        sn_pose_carry(&edit->tree, pose, chain.end, sn_q_mul(goal.rotation, sn_q_inverse(pose[chain.end].rotation)),
                      pose[chain.end].position);
        shortfall = fmax(shortfall, sn_v3_distance(goal.position, pose[chain.end].position));
    }
    return shortfall;
}

static double sink_needed(const sn_trs *pose, sn_chain chain, sn_vec3 goal) {
    double length = sn_pose_distance(pose, chain.upper, chain.middle) + sn_pose_distance(pose, chain.middle, chain.end);
    double most = fmax(LONGEST_REACH * length, sn_pose_distance(pose, chain.upper, chain.end));
    sn_vec3 span = sn_v3_sub(pose[chain.upper].position, goal);
    if (sn_v3_length(span) <= most + 1e-9) return 0;
    return fmax(span.y - sqrt(fmax(most * most - span.x * span.x - span.z * span.z, 0)), 0);
}

static void sink_hips(sn_pose_edit *edit, const sn_reach *legs) {
    const sn_character *character = edit->character;
    int count = edit->frames.count, hips = character->joints.hips;
    double *needed = SN_ARRAY(edit->arena, double, count);
    for (int frame = 0; frame < count; frame++)
        for (int leg = 0; leg < character->legs.count; leg++)
            needed[frame] = sn_clamp(
                sink_needed(sn_poses_frame(&edit->after, frame), legs[leg].chain, legs[leg].goals[frame].position),
                needed[frame], DEEPEST_SINK * character->leg_length);
    const double *sink =
        sn_signal_envelope(edit->arena, needed, count, (int)fmin(ceil(SINKING_TIME / edit->step), count));
    for (int frame = 0; frame < count; frame++) {
        sn_trs *pose = sn_poses_frame(&edit->after, frame);
        if (sink[frame] > 0)
            sn_pose_carry(&edit->tree, pose, hips, sn_q_identity(),
                          sn_v3_sub(pose[hips].position, sn_v3(0, sink[frame], 0)));
    }
}

double sn_reach_with_legs(sn_pose_edit *edit, const sn_reach *legs, bool may_sink) {
    if (may_sink) sink_hips(edit, legs);
    double shortfall = 0;
    for (int leg = 0; leg < edit->character->legs.count; leg++)
        shortfall = fmax(shortfall, sn_reach_goals(edit, &legs[leg]));
    return shortfall;
}
