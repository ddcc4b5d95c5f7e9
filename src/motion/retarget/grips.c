#include "motion/retarget/grips.h"

#include "character/anatomy.h"
#include "motion/retarget/layout.h"
#include "solve/two_bone.h"

/* Lengths are in the actor's arms, and times are seconds. */
static const double TOUCHING = 0.32, WIDEST_GRIP = 1.3;
static const double CLEAR_OF_TRUNK = 0.4; /* hands that hang at the sides are steady too, with the body between them */
static const double HANGING = 0.8;        /* the cosine within which arms hang, however the trunk leans */
static const double WINDOW = 0.15, STEADY_DISTANCE = 0.05, STEADY_PLACE = 0.13;
static const double SHORTEST_GRIP = 0.4, LONGEST_SLIP = 0.3, EASING = 0.3;
static const double SLIPPING = 0.15,
                    PARTED = 0.3;               /* changes of the distance: within a grip, and that ends its easing */
static const double NARROW = 0.75, WIDE = 0.95; /* hands on a rifle, and beside the body */
static const double MOST_GUESSED = 0.25;        /* by which wide hands are moved together or apart, unasked */
static const double STRAIGHTENING = 0.9;        /* the share of its bend that an elbow may give up */
static const double STRAIGHT_ELBOW = 0.25;      /* the sine of the bend below which the upper arm's own axis leads */

enum { SHIFTS = 4 };

static sn_vec3 left_hand_from_right(const sn_limb arms[2], const sn_trs *pose) {
    return sn_v3_sub(pose[arms[SN_LEFT].end].position, pose[arms[SN_RIGHT].end].position);
}

static double hands_apart(const sn_limb arms[2], const sn_trs *pose) {
    return sn_v3_length(left_hand_from_right(arms, pose)) / sn_limb_length(pose, arms);
}

static bool is_steady(const sn_limb arms[2], const sn_trs *before, const sn_trs *after, double arm) {
    sn_vec3 was = left_hand_from_right(arms, before), now = left_hand_from_right(arms, after);
    if (fabs(sn_v3_length(was) - sn_v3_length(now)) > STEADY_DISTANCE * arm) return false;
    for (int side = 0; side < 2; side++) {
        int hand = arms[side].end;
        if (sn_v3_distance(sn_q_unrotate(before[hand].rotation, was), sn_q_unrotate(after[hand].rotation, now)) <
            STEADY_PLACE * arm)
            return true;
    }
    return false;
}

static bool looks_held(const sn_joint_map *map, const sn_poses *poses, int frame, int window) {
    const sn_trs *pose = sn_poses_frame(poses, frame);
    double arm = sn_limb_length(pose, map->arms), distance = sn_v3_length(left_hand_from_right(map->arms, pose));
    if (distance < TOUCHING * arm || distance > WIDEST_GRIP * arm) return distance < TOUCHING * arm;
    sn_vec3 pelvis = sn_limbs_centre(pose, map->legs), shoulders = sn_limbs_centre(pose, map->arms);
    sn_vec3 between = sn_v3_sub(sn_pose_midpoint(pose, map->arms[SN_LEFT].end, map->arms[SN_RIGHT].end), shoulders);
    sn_vec3 up = sn_v3_direction(pelvis, shoulders);
    bool is_clear = fmax(sn_v3_length(sn_v3_reject(between, up)), sn_v3_dot(between, up)) > CLEAR_OF_TRUNK * arm;
    bool hang = distance > sn_pose_distance(pose, map->arms[SN_LEFT].upper, map->arms[SN_RIGHT].upper) &&
                sn_v3_unit(between).y < -HANGING;
    const sn_trs *before = sn_poses_frame(poses, SN_MAX(frame - window, 0));
    /* A jab is back where it began within the window. */
    return is_clear && !hang && fabs(hands_apart(map->arms, before) - distance / arm) < SLIPPING &&
           is_steady(map->arms, before, sn_poses_frame(poses, SN_MIN(frame + window, poses->frames.count - 1)), arm);
}

static sn_frame_spans spans_of(sn_arena *arena, const bool *held, int count) {
    sn_frame_spans spans = {0};
    for (int frame = 0; frame < count; frame++) {
        if (!held[frame]) continue;
        if (spans.count > 0 && SN_LAST(spans)->last == frame - 1)
            SN_LAST(spans)->last = frame;
        else
            SN_PUSH(arena, spans, (sn_frame_span){frame, frame});
    }
    return spans;
}

static void mark(bool *held, int first, int last) {
    for (int frame = first; frame <= last; frame++)
        held[frame] = true;
}

static int frames_in(double seconds, const sn_acting *acting) {
    return (int)fmin(round(seconds / acting->step), acting->laps.frames.count);
}

/* Closes the short gaps in which the hands stay about as far apart. */
static void mark_slips(const sn_acting *acting, const double *apart, bool *seen) {
    for (int frame = 0, last = SN_NONE; frame < acting->laps.frames.count; frame++) {
        if (last != SN_NONE && !seen[frame] && fabs(apart[frame] - apart[last]) > SLIPPING) last = SN_NONE;
        if (!seen[frame]) continue;
        if (last != SN_NONE && frame - last <= frames_in(LONGEST_SLIP, acting) + 1) mark(seen, last, frame);
        last = frame;
    }
}

static void mark_found(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, const double *apart,
                       bool *held) {
    int count = acting->laps.frames.count;
    bool *seen = SN_ARRAY_UNSET(arena, bool, count);
    for (int frame = 0; frame < count; frame++)
        seen[frame] = looks_held(&plan->actor->joints, &acting->laps, frame, SN_MAX(frames_in(WINDOW, acting), 1));
    mark_slips(acting, apart, seen);
    sn_frame_spans spans = spans_of(arena, seen, count);
    for (int i = 0; i < spans.count; i++)
        if (spans.items[i].last - spans.items[i].first + 1 >= frames_in(SHORTEST_GRIP, acting))
            mark(held, spans.items[i].first, spans.items[i].last);
}

static void repeat_over_laps(const sn_acting *acting, bool *held) {
    int first = acting->margin, last = first + acting->poses.frames.count - 1;
    if (first + acting->lap == last) held[first] = held[last] = held[first] || held[last];
    for (int i = 1; i <= acting->margin; i++) {
        held[first - i] = held[first - i + acting->lap];
        held[last + i] = held[last + i - acting->lap];
    }
}

/* A grip eases out with time, and as the hands part, so that it never bends a punch or a throw. */
static double *eased(sn_arena *arena, const bool *held, const double *apart, int count, double step) {
    double *weights = SN_ARRAY_UNSET(arena, double, count), since = EASING, until = EASING;
    for (int frame = 0; frame < count; frame++)
        weights[frame] = since =
            held[frame] ? 0 : since + step + fabs(apart[frame] - apart[SN_MAX(frame - 1, 0)]) * EASING / PARTED;
    for (int frame = count - 1; frame >= 0; frame--) {
        until =
            held[frame] ? 0 : until + step + fabs(apart[frame] - apart[SN_MIN(frame + 1, count - 1)]) * EASING / PARTED;
        weights[frame] = 1 - sn_smoothstep(0, EASING, weights[frame]) * sn_smoothstep(0, EASING, until);
    }
    return weights;
}

sn_grips sn_find_grips(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, sn_frame_spans given) {
    sn_grips grips = {0};
    if (plan->actor->joints.body != SN_HUMANOID || !sn_has_both_arms(&plan->actor->joints) ||
        !sn_has_both_arms(&plan->character->joints))
        return grips;
    int count = acting->laps.frames.count;
    double *apart = SN_ARRAY_UNSET(arena, double, count);
    for (int frame = 0; frame < count; frame++)
        apart[frame] = hands_apart(plan->actor->joints.arms, sn_poses_frame(&acting->laps, frame));
    bool *held = SN_ARRAY(arena, bool, count);
    for (int i = 0; i < given.count; i++)
        mark(held + acting->margin, given.items[i].first, given.items[i].last);
    if (acting->lap > 0) repeat_over_laps(acting, held);
    grips.given_weights = eased(arena, held, apart, count, acting->step) + acting->margin;
    if (!plan->settings->without_finding_grips) mark_found(arena, plan, acting, apart, held);
    if (acting->lap > 0) repeat_over_laps(acting, held);
    grips.spans = spans_of(arena, held + acting->margin, acting->poses.frames.count);
    if (grips.spans.count > 0) grips.weights = eased(arena, held, apart, count, acting->step) + acting->margin;
    return grips;
}

static void reach(const sn_character *character, int side, sn_vec3 goal, sn_trs *pose) {
    const sn_limb *arm = &character->joints.arms[side];
    sn_vec3 shoulder = pose[arm->upper].position;
    sn_vec3 upper = sn_pose_direction(pose, arm->upper, arm->middle),
            lower = sn_pose_direction(pose, arm->middle, arm->end);
    sn_vec3 own = sn_q_rotate(sn_turn_of(character, pose, arm->upper), sn_v3(0, side == SN_LEFT ? -1 : 1, 0));
    sn_vec3 bent = sn_v3_cross(upper, lower);
    sn_vec3 hinge = sn_v3_lerp(own, sn_v3_unit(bent), sn_smoothstep(0, STRAIGHT_ELBOW, sn_v3_length(bent)));
    sn_two_bone arm_now = sn_two_bone_solve(shoulder, goal, sn_pose_distance(pose, arm->upper, arm->middle),
                                            sn_pose_distance(pose, arm->middle, arm->end),
                                            sn_v3_cross(sn_v3_direction(shoulder, goal), hinge));
    sn_swing(&pose[arm->upper], upper, sn_v3_sub(arm_now.middle, shoulder));
    sn_swing(&pose[arm->middle], lower, sn_v3_sub(arm_now.end, arm_now.middle));
}

/* What it takes to bring a goal within the arm's reach. */
static sn_vec3 pull_in(const sn_trs *pose, const sn_limb *arm, sn_vec3 goal) {
    double longest = sn_lerp(sn_pose_distance(pose, arm->upper, arm->end), sn_limb_length(pose, arm), STRAIGHTENING);
    sn_vec3 shoulder = pose[arm->upper].position;
    return sn_v3_scale(sn_v3_direction(goal, shoulder), fmax(sn_v3_distance(goal, shoulder) - longest, 0));
}

/* Steady hands may hold nothing, and wide ones that were pulled together could sink into a broad body. */
static double trusted_share(const sn_retarget_plan *plan, const sn_trs *actor_pose, const sn_trs *pose,
                            sn_vec3 wanted) {
    const sn_limb *arms = plan->character->joints.arms;
    double change = sn_v3_distance(left_hand_from_right(arms, pose), wanted) / sn_limb_length(pose, arms);
    double trust = sn_smoothstep(WIDE, NARROW, hands_apart(plan->actor->joints.arms, actor_pose));
    return change > MOST_GUESSED ? sn_lerp(MOST_GUESSED / change, 1, trust) : 1;
}

static void close_grip(const sn_retarget_plan *plan, const sn_grips *grips, int frame, const sn_trs *actor_pose,
                       sn_trs *pose) {
    const sn_limb *arms = plan->character->joints.arms;
    sn_vec3 wanted = sn_v3_scale(left_hand_from_right(plan->actor->joints.arms, actor_pose),
                                 plan->actor->leg_length * plan->grip_scale);
    double weight =
        fmax(grips->given_weights[frame], grips->weights[frame] * trusted_share(plan, actor_pose, pose, wanted));
    sn_vec3 half = sn_v3_scale(sn_v3_lerp(left_hand_from_right(arms, pose), wanted, weight), 0.5);
    sn_vec3 middle = sn_pose_midpoint(pose, arms[SN_LEFT].end, arms[SN_RIGHT].end);
    /* Where one arm is too short, what they hold comes nearer. */
    for (int i = 0; i < 2 * SHIFTS; i++)
        middle =
            sn_v3_add(middle, pull_in(pose, &arms[i % 2], sn_v3_add_scaled(middle, half, i % 2 == SN_LEFT ? 1 : -1)));
    for (int side = 0; side < 2; side++) {
        sn_vec3 goal = sn_v3_add_scaled(middle, half, side == SN_LEFT ? 1 : -1);
        reach(plan->character, side, sn_v3_add(goal, pull_in(pose, &arms[side], goal)), pose);
    }
}

void sn_close_grips(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, const sn_grips *grips,
                    sn_int_list nodes, const sn_poses *poses) {
    if (!grips->weights) return;
    double *rolls = SN_ARRAY(arena, double, poses->node_count);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(poses, frame);
        if (grips->weights[frame] > 0) close_grip(plan, grips, frame, sn_poses_frame(&acting->poses, frame), pose);
        sn_lay_out(plan, nodes, rolls, pose);
    }
}
