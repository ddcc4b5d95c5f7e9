/* What rotations alone get wrong on a humanoid: where the pelvis and the feet are. */
#include "motion/retarget/body.h"

#include "character/anatomy.h"
#include "motion/retarget/layout.h"
#include "solve/foot_goals.h"
#include "solve/signal.h"
#include "solve/two_bone.h"

/* Near full stretch, a millimetre more snaps the knee straight. So a leg gives up only this share of the bend that
 * the actor's has, and the pelvis comes down for the rest. */
static const double STRAIGHTENING = 0.6;
static const double MOST_DROP = 0.25;     /* legs */
static const double DROP_EASING = 0.08;   /* seconds */
static const double STRAIGHT_KNEE = 0.25; /* the sine of the bend below which the thigh's own axis leads */
static const double MOST_STRAY = 0.4;     /* of the ankle from the actor's angles, over its distance from the hip */
static const double LEANING = 0.4, UPRIGHT = 0.8; /* cosines of the pelvis's tilt */
static const double TOE_OF_FOOT = 0.35;

/* For each frame, in the character's legs, over a floor at y = 0. */
typedef struct leg_goals {
    sn_vec3 *pelvis; /* between the hip joints */
    sn_quat *pelvis_turns;
    sn_foot_goal *feet[2];
    double floor; /* the actor's */
} leg_goals;

/* In legs. */
typedef struct leg_shape {
    sn_vec3 hip; /* from the pelvis, in the T-pose */
    double upper, lower;
} leg_shape;

static leg_shape shape_of(const sn_character *body, int side) {
    const sn_limb *leg = &body->joints.legs[side];
    sn_vec3 hip = sn_v3_sub(body->t_pose[leg->upper].position, sn_limbs_centre(body->t_pose, body->joints.legs));
    return (leg_shape){.hip = sn_v3_scale(hip, 1 / body->leg_length),
                       .upper = sn_pose_distance(body->t_pose, leg->upper, leg->middle) / body->leg_length,
                       .lower = sn_pose_distance(body->t_pose, leg->middle, leg->end) / body->leg_length};
}

/* From the hip to the ankle, if the character's leg had the angles of the actor's. */
static sn_vec3 free_leg(const leg_shape *shape, const sn_trs *actor_pose, const sn_limb *actor_leg) {
    sn_vec3 thigh = sn_v3_scale(sn_pose_direction(actor_pose, actor_leg->upper, actor_leg->middle), shape->upper);
    return sn_v3_add_scaled(thigh, sn_pose_direction(actor_pose, actor_leg->middle, actor_leg->end), shape->lower);
}

static double longest_reach(const leg_shape *shape, const sn_trs *actor_pose, const sn_limb *actor_leg) {
    return sn_lerp(sn_v3_length(free_leg(shape, actor_pose, actor_leg)), shape->upper + shape->lower, STRAIGHTENING);
}

/* The same tilt would lift one side of a wide pelvis much further, and fold that leg. So while the body is upright,
 * its hip joints rise and fall only as far as the actor's. */
static sn_quat pelvis_turn(const sn_retarget_plan *plan, const sn_trs *actor_pose, double width_ratio) {
    sn_quat turn = sn_copied_turn(plan->actor, &plan->rules[plan->character->joints.hips].copy, actor_pose);
    sn_vec3 left = sn_q_rotate(turn, sn_v3(1, 0, 0)), levelled = left;
    levelled.y *= sn_lerp(1, width_ratio, sn_smoothstep(LEANING, UPRIGHT, sn_q_rotate(turn, sn_v3(0, 1, 0)).y));
    return sn_q_mul(sn_q_between(left, levelled), turn);
}

static sn_vec3 sole_point(const sn_character *body, sn_quat foot_rotation, sn_vec3 point) {
    return sn_v3_scale(sn_q_rotate(foot_rotation, point), 1 / body->leg_length);
}

static const sn_foot_sample *sample_foot(sn_arena *arena, const sn_retarget_plan *plan, const sn_poses *poses,
                                         const sn_quat *pelvis_turns, int side) {
    const sn_character *actor = plan->actor, *character = plan->character;
    const sn_limb *leg = &actor->joints.legs[side];
    leg_shape shape = shape_of(character, side);
    sn_quat t_pose_foot = character->t_pose[character->joints.legs[side].end].rotation;
    sn_foot_sample *samples = SN_ARRAY_UNSET(arena, sn_foot_sample, poses->frames.count);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame), *foot = &pose[leg->end];
        sn_quat own_foot = sn_q_mul(sn_turn_of(actor, pose, leg->end), t_pose_foot);
        sn_vec3 hip = sn_v3_add(sn_limbs_centre(pose, actor->joints.legs), sn_q_rotate(pelvis_turns[frame], shape.hip));
        samples[frame] = (sn_foot_sample){
            .ankle = foot->position,
            .heel = sn_v3_add(foot->position, sole_point(actor, foot->rotation, actor->soles[side].heel)),
            .ball = sn_v3_add(foot->position, sole_point(actor, foot->rotation, actor->soles[side].ball)),
            .hip = pose[leg->upper].position,
            .to_heel = sole_point(character, own_foot, character->soles[side].heel),
            .to_ball = sole_point(character, own_foot, character->soles[side].ball),
            .free_ankle = sn_v3_add(hip, free_leg(&shape, pose, leg)),
        };
    }
    return samples;
}

static double standing_height(const sn_character *body) {
    return sn_limbs_centre(body->t_pose, body->joints.legs).y / body->leg_length;
}

/* How far the pelvis must come down in each frame for this foot to reach the ground. Keeps the larger in `drops`. */
static void add_drops(const sn_retarget_plan *plan, const sn_poses *poses, const leg_goals *goals, int side,
                      double *drops) {
    leg_shape shape = shape_of(plan->character, side);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        const sn_foot_goal *foot = &goals->feet[side][frame];
        sn_vec3 hip = sn_v3_add(goals->pelvis[frame], sn_q_rotate(goals->pelvis_turns[frame], shape.hip));
        sn_vec3 span = sn_v3_sub(hip, foot->ankle);
        double reach = longest_reach(&shape, pose, &plan->actor->joints.legs[side]);
        double drop = span.y - sqrt(fmax(reach * reach - span.x * span.x - span.z * span.z, 0));
        /* Coming down does nothing for a leg that is stretched out along the ground. */
        drops[frame] =
            fmax(drops[frame], fmin(drop, MOST_DROP) * foot->support * sn_smoothstep(MOST_DROP, 2 * MOST_DROP, span.y));
    }
}

static leg_goals find_goals(sn_arena *arena, const sn_retarget_plan *plan, const sn_poses *actor_poses, int margin,
                            double step) {
    int count = actor_poses->frames.count;
    leg_goals goals = {
        .pelvis = SN_ARRAY_UNSET(arena, sn_vec3, count),
        .pelvis_turns = SN_ARRAY_UNSET(arena, sn_quat, count),
        .feet = {SN_ARRAY_UNSET(arena, sn_foot_goal, count), SN_ARRAY_UNSET(arena, sn_foot_goal, count)}};
    double width_ratio = fmin(
        sn_v3_length(shape_of(plan->actor, SN_LEFT).hip) / sn_v3_length(shape_of(plan->character, SN_LEFT).hip), 1);
    for (int frame = 0; frame < count; frame++)
        goals.pelvis_turns[frame] = pelvis_turn(plan, sn_poses_frame(actor_poses, frame), width_ratio);
    const sn_foot_sample *const samples[2] = {sample_foot(arena, plan, actor_poses, goals.pelvis_turns, SN_LEFT),
                                              sample_foot(arena, plan, actor_poses, goals.pelvis_turns, SN_RIGHT)};
    double floor = sn_find_foot_goals(arena, samples, 2, count, margin, step, goals.feet);
    goals.floor = floor;

    double lift = standing_height(plan->character) - standing_height(plan->actor) - floor;
    for (int frame = 0; frame < count; frame++) {
        goals.pelvis[frame] = sn_limbs_centre(sn_poses_frame(actor_poses, frame), plan->actor->joints.legs);
        goals.pelvis[frame].y += lift;
    }
    double *needed = SN_ARRAY(arena, double, count);
    for (int side = 0; side < 2; side++)
        add_drops(plan, actor_poses, &goals, side, needed);
    const double *drops = sn_signal_envelope(arena, needed, count, (int)ceil(DROP_EASING / step));
    for (int frame = 0; frame < count; frame++)
        goals.pelvis[frame].y -= drops[frame];
    return goals;
}

/* The actor's knee axis. A straight leg has none and an overstretched one has it backwards; the thigh's steps in. */
static sn_vec3 knee_axis(sn_vec3 thigh, sn_vec3 shin, sn_quat thigh_turn) {
    sn_vec3 own = sn_q_rotate(thigh_turn, sn_v3(1, 0, 0)), bent = sn_v3_cross(thigh, shin);
    double bend = sn_v3_dot(bent, own), trust = sn_smoothstep(0, STRAIGHT_KNEE, bend);
    return sn_v3_lerp(own, sn_v3_unit(bent), trust);
}

static void bend_leg(const sn_retarget_plan *plan, int side, sn_vec3 hip, sn_vec3 ankle, const sn_trs *actor_pose,
                     sn_trs *pose) {
    const sn_limb *leg = &plan->character->joints.legs[side], *actor_leg = &plan->actor->joints.legs[side];
    leg_shape shape = shape_of(plan->character, side);
    sn_vec3 thigh = sn_pose_direction(actor_pose, actor_leg->upper, actor_leg->middle);
    sn_vec3 shin = sn_pose_direction(actor_pose, actor_leg->middle, actor_leg->end);
    /* With the heel near the hip, a small move of the goal would whip the leg round; the foot gives way instead. */
    sn_vec3 unaided = free_leg(&shape, actor_pose, actor_leg), goal = sn_v3_add(hip, unaided);
    double stray = sn_v3_distance(goal, ankle), most_stray = MOST_STRAY * sn_v3_length(unaided);
    goal = sn_v3_lerp(goal, ankle, stray > most_stray ? most_stray / stray : 1);
    sn_vec3 along = sn_v3_direction(hip, goal);
    goal = sn_v3_add_scaled(hip, along, fmin(sn_v3_distance(hip, goal), longest_reach(&shape, actor_pose, actor_leg)));
    sn_vec3 axis = knee_axis(thigh, shin, sn_turn_of(plan->character, pose, leg->upper));
    sn_two_bone bent = sn_two_bone_solve(hip, goal, shape.upper, shape.lower, sn_v3_cross(along, axis));
    sn_swing(&pose[leg->upper], thigh, sn_v3_sub(bent.middle, hip));
    sn_swing(&pose[leg->middle], shin, sn_v3_sub(bent.end, bent.middle));
}

/* Bends a toe up as far as it takes to keep its tip out of the ground. */
static void lift_toe(const sn_character *character, int side, double clearance, sn_trs *pose) {
    int toe = character->joints.legs[side].toe;
    if (toe == SN_NONE) return;
    double length =
        TOE_OF_FOOT * sn_v3_distance(character->soles[side].heel, character->soles[side].ball) / character->leg_length;
    sn_quat turn = sn_turn_of(character, pose, toe);
    sn_vec3 forward = sn_q_rotate(turn, sn_v3(0, 0, 1)), up = sn_q_rotate(turn, sn_v3(0, 1, 0));
    double excess = sn_asin(sn_clamp(-forward.y, -1, 1)) - sn_asin(fmin(clearance / length, 1));
    if (excess <= 0) return;
    /* Past upright the foot lies on its instep, as in kneeling, and the toe trails. */
    excess *= sn_smoothstep(-0.3, 0.1, up.y);
    sn_quat lifted = sn_q_mul(turn, sn_q_axis_angle(sn_v3(-1, 0, 0), excess));
    pose[toe].rotation = sn_q_mul(lifted, character->t_pose[toe].rotation);
}

/* Given a pose whose copying joints have their rotations, places the hips and bends the legs and toes to the goals. */
static void reach_goals(const sn_retarget_plan *plan, const leg_goals *goals, int frame, const sn_trs *actor_pose,
                        sn_trs *pose) {
    const sn_character *character = plan->character;
    int hips = character->joints.hips;
    sn_quat turn = goals->pelvis_turns[frame];
    pose[hips].rotation = sn_q_mul(turn, character->t_pose[hips].rotation);
    sn_vec3 to_hips =
        sn_v3_sub(character->t_pose[hips].position, sn_limbs_centre(character->t_pose, character->joints.legs));
    pose[hips].position = sn_v3_add_scaled(sn_q_rotate(turn, to_hips), goals->pelvis[frame], character->leg_length);
    for (int side = 0; side < 2; side++) {
        const sn_foot_goal *foot = &goals->feet[side][frame];
        sn_vec3 hip = sn_v3_add(goals->pelvis[frame], sn_q_rotate(turn, shape_of(character, side).hip));
        bend_leg(plan, side, hip, foot->ankle, actor_pose, pose);
        lift_toe(character, side, foot->clearance, pose);
    }
}

sn_posed_body sn_pose_humanoid(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting) {
    leg_goals goals = find_goals(arena, plan, &acting->laps, acting->margin, acting->step);
    sn_poses poses = sn_unset_poses(arena, plan, acting->poses.frames);
    sn_int_list nodes = sn_body_nodes(&plan->to);
    double *rolls = SN_ARRAY(arena, double, poses.node_count);
    for (int frame = 0; frame < poses.frames.count; frame++) {
        const sn_trs *actor_pose = sn_poses_frame(&acting->poses, frame);
        sn_trs *pose = sn_poses_frame(&poses, frame);
        sn_copy_turns(plan, nodes, actor_pose, pose);
        reach_goals(plan, &goals, acting->margin + frame, actor_pose, pose);
        sn_lay_out(plan, nodes, rolls, pose);
    }
    return (sn_posed_body){poses, goals.floor};
}
