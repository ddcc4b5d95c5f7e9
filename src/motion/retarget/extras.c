/* What the extra rules do. components.c and helpers.c choose them. */
#include "motion/retarget/extras.h"

#include "motion/retarget/layout.h"
#include "solve/rigid_fit.h"

static const double IN_HAND = 0.3, OUT_OF_REACH = 0.7; /* the actor's legs */

sn_extra_rule sn_extra_from(sn_retarget_plan *plan, sn_extra_kind kind, sn_int_list sources) {
    const sn_hierarchy *tree = &plan->from.tree;
    int base = sources.items[0];
    for (int i = 0; i < sources.count; i++) {
        plan->is_source[sources.items[i]] = true;
        if (base != SN_NONE) base = sn_hierarchy_common_ancestor(tree, base, sources.items[i]);
    }
    while (base != SN_NONE && plan->counterparts[base] == SN_NONE)
        base = tree->parent[base];
    if (base != SN_NONE && !sn_is_on_body(&plan->from, base)) base = SN_NONE;
    return (sn_extra_rule){.kind = kind,
                           .sources = sources,
                           .base = base,
                           .own_base = base == SN_NONE ? SN_NONE : plan->counterparts[base],
                           .is_loose = true};
}

sn_extra_rule sn_extra_following(const sn_retarget_plan *plan, int joint, int leader, bool snaps) {
    const sn_trs *rest = plan->to.rest;
    sn_quat turn = sn_turn_of(plan->character, rest, leader);
    sn_vec3 offset = snaps ? sn_v3(0, 0, 0) : sn_v3_sub(rest[joint].position, rest[leader].position);
    return (sn_extra_rule){.kind = SN_EXTRA_FOLLOW,
                           .copy.t_pose = snaps ? plan->character->t_pose[leader].rotation
                                                : sn_q_relative(turn, rest[joint].rotation),
                           .base = SN_NONE,
                           .own_base = leader,
                           .is_loose = true,
                           .is_snapped = snaps,
                           .offset = sn_q_unrotate(turn, offset)};
}

/* Metres on the character for each of the actor's legs. What is in a hand keeps the size of what is gripped. */
static double scale_on(const sn_retarget_plan *plan, int base) {
    for (int side = 0; side < 2; side++) {
        int hand = plan->actor->joints.arms[side].end;
        if (hand != SN_NONE && sn_hierarchy_contains(&plan->from.tree, hand, base))
            return plan->actor->leg_length * plan->grip_scale;
    }
    return plan->character->leg_length;
}

static void gather(const sn_int_list *sources, const sn_trs *pose, sn_vec3 *points) {
    for (int i = 0; i < sources->count; i++)
        points[i] = pose[sources->items[i]].position;
}

sn_vec3 sn_extra_rest_offset(const sn_retarget_plan *plan, const sn_extra_rule *rule, int joint) {
    if (rule->base == SN_NONE || !sn_is_on_body(&plan->to, joint)) return sn_v3(0, 0, 0);
    const sn_trs *own = plan->character->t_pose, *theirs = plan->actor->t_pose;
    sn_vec3 points[SN_MOST_RIGID_SOURCES];
    gather(&rule->sources, theirs, points);
    sn_vec3 from_base = sn_v3_sub(sn_centroid(points, rule->sources.count), theirs[rule->base].position);
    return sn_v3_add_scaled(sn_v3_sub(own[joint].position, own[rule->own_base].position), from_base,
                            -scale_on(plan, rule->base) / plan->actor->leg_length);
}

static sn_vec3 place_on(const sn_retarget_plan *plan, int base, const sn_trs *own_base, sn_vec3 from_base) {
    return sn_v3_add_scaled(own_base->position, from_base, scale_on(plan, base));
}

/* A prop that hangs on no joint travels as the body does, but goes with a hand while it is near one. */
static sn_vec3 place_freely(const sn_retarget_plan *plan, sn_vec3 point, const sn_trs *actor_pose, double floor,
                            const sn_trs *pose) {
    sn_vec3 alone = sn_v3_scale(sn_v3(point.x, point.y - floor, point.z), plan->character->leg_length);
    sn_vec3 held = sn_v3(0, 0, 0);
    double total = 0, strongest = 0;
    for (int side = 0; side < 2; side++) {
        int hand = plan->actor->joints.arms[side].end, own_hand = plan->character->joints.arms[side].end;
        if (hand == SN_NONE || own_hand == SN_NONE) continue;
        sn_vec3 from_hand = sn_v3_sub(point, actor_pose[hand].position);
        double distance = sn_v3_length(from_hand), nearness = sn_smoothstep(OUT_OF_REACH, IN_HAND, distance);
        double weight = nearness / sn_pow(distance + IN_HAND / 10, 4);
        held = sn_v3_add_scaled(held, place_on(plan, hand, &pose[own_hand], from_hand), weight);
        total += weight;
        strongest = fmax(strongest, nearness);
    }
    return total > 0 ? sn_v3_lerp(alone, sn_v3_scale(held, 1 / total), strongest) : alone;
}

static void pose_namesake(const sn_retarget_plan *plan, const sn_extra_rule *rule, int joint, const sn_trs *actor_pose,
                          sn_trs *pose) {
    int source = rule->sources.items[0];
    sn_quat own_turn = sn_turn_of(plan->character, pose, rule->own_base);
    sn_quat change = sn_q_mul(own_turn, sn_q_inverse(sn_turn_of(plan->actor, actor_pose, rule->base)));
    pose[joint].rotation = sn_q_mul(sn_q_mul(change, sn_turn_of(plan->actor, actor_pose, source)),
                                    plan->character->t_pose[joint].rotation);
    if (!rule->is_loose) return;
    sn_vec3 from_base = sn_q_rotate(change, sn_v3_sub(actor_pose[source].position, actor_pose[rule->base].position));
    pose[joint].position =
        sn_v3_add(place_on(plan, rule->base, &pose[rule->own_base], from_base), sn_q_rotate(own_turn, rule->offset));
}

static void pose_carried(const sn_retarget_plan *plan, const sn_extra_rule *rule, int joint, const sn_trs *actor_pose,
                         double floor, sn_trs *pose) {
    sn_vec3 at_rest[SN_MOST_RIGID_SOURCES], points[SN_MOST_RIGID_SOURCES];
    gather(&rule->sources, plan->actor->t_pose, at_rest);
    gather(&rule->sources, actor_pose, points);
    sn_quat turn = sn_turn_of(plan->actor, actor_pose, rule->sources.items[0]);
    if (rule->kind == SN_EXTRA_RIGID) turn = sn_rigid_fit(at_rest, points, rule->sources.count, turn);
    sn_vec3 point = sn_centroid(points, rule->sources.count);
    sn_vec3 place = rule->base == SN_NONE ? place_freely(plan, point, actor_pose, floor, pose)
                                          : place_on(plan, rule->base, &pose[rule->own_base],
                                                     sn_v3_sub(point, actor_pose[rule->base].position));
    pose[joint].position = sn_v3_add(place, sn_q_rotate(turn, rule->offset));
    pose[joint].rotation = sn_q_mul(turn, plan->character->t_pose[joint].rotation);
}

static void pose_follower(const sn_retarget_plan *plan, const sn_extra_rule *rule, int joint, double *rolls,
                          sn_trs *pose) {
    sn_quat turn = sn_turn_of(plan->character, pose, rule->own_base);
    pose[joint].position = sn_v3_add(pose[rule->own_base].position, sn_q_rotate(turn, rule->offset));
    if (rule->twist.share > 0) turn = sn_twisted_turn(plan->character, &rule->twist, pose, &rolls[joint]);
    pose[joint].rotation = sn_q_mul(turn, rule->copy.t_pose);
}

void sn_pose_extra(const sn_retarget_plan *plan, int joint, const sn_trs *actor_pose, double floor, double *rolls,
                   sn_trs *pose) {
    const sn_extra_rule *rule = plan->rules[joint].extra;
    switch (rule->kind) {
    case SN_EXTRA_ROTATION:
        pose[joint].rotation = sn_q_mul(sn_copied_turn(plan->actor, &rule->copy, actor_pose), rule->copy.t_pose);
        break;
    case SN_EXTRA_PARENT:
    case SN_EXTRA_RIGID: pose_carried(plan, rule, joint, actor_pose, floor, pose); break;
    case SN_EXTRA_FOLLOW: pose_follower(plan, rule, joint, rolls, pose); break;
    case SN_EXTRA_NAMESAKE: pose_namesake(plan, rule, joint, actor_pose, pose); break;
    }
}
