#include "motion/retarget/plan.h"

#include "base/text.h"
#include "character/anatomy.h"
#include "character/joint_map.h"

enum { FEWEST_PHALANGES = 2 }; /* a finger with fewer stands for the whole hand's curl, and is mostly noise */

static sn_copy_rule copy_rule(sn_retarget_plan *p, int joint, int source) {
    p->is_source[source] = true;
    if (p->counterparts[source] == SN_NONE) p->counterparts[source] = joint;
    return (sn_copy_rule){
        .source = source, .next_source = source, .aim_at = SN_NONE, .t_pose = p->character->t_pose[joint].rotation};
}

static sn_copy_rule *copy(sn_retarget_plan *p, int joint, int source) {
    if (joint == SN_NONE || source == SN_NONE) return NULL;
    p->rules[joint].drive = SN_DRIVE_COPY;
    p->rules[joint].copy = copy_rule(p, joint, source);
    return &p->rules[joint].copy;
}

sn_copy_rule sn_plan_chain_link(sn_retarget_plan *plan, int joint, int index, int count, int base,
                                const sn_int_list *sources) {
    int64_t reached = (int64_t)(index + 1) * sources->count;
    int below = (int)(reached / count), remainder = (int)(reached % count);
    sn_copy_rule rule = copy_rule(plan, joint, below == 0 ? base : sources->items[below - 1]);
    if (remainder == 0) {
        if (below > 0) plan->counterparts[rule.source] = joint;
        return rule;
    }
    rule.next_source = sources->items[below];
    rule.blend = (double)remainder / count;
    plan->is_source[rule.next_source] = true;
    return rule;
}

static void copy_chain(sn_retarget_plan *p, const sn_int_list *joints, int base, const sn_int_list *sources) {
    for (int i = 0; i < joints->count; i++) {
        sn_joint_rule *rule = &p->rules[joints->items[i]];
        rule->drive = SN_DRIVE_COPY;
        rule->copy = sn_plan_chain_link(p, joints->items[i], i, joints->count, base, sources);
    }
}

static sn_int_list neck_and_head(sn_arena *arena, const sn_joint_map *map) {
    sn_int_list chain = map->neck;
    SN_UNSHARE(arena, chain);
    if (map->head != SN_NONE) SN_PUSH(arena, chain, map->head);
    return chain;
}

/* Some skeletons turn the legs with a joint of their own below the hips. */
static int pelvis_of(const sn_retarget_plan *p) {
    const sn_joint_map *map = &p->actor->joints;
    int fork = sn_hierarchy_common_ancestor(&p->from.tree, map->legs[SN_LEFT].upper, map->legs[SN_RIGHT].upper);
    return sn_hierarchy_contains(&p->from.tree, fork, sn_joint_map_chest(map)) ? map->hips : fork;
}

static void plan_trunk(sn_retarget_plan *p) {
    const sn_joint_map *from = &p->actor->joints, *to = &p->character->joints;
    int pelvis = pelvis_of(p);
    copy(p, to->hips, pelvis);
    copy_chain(p, &to->spine, pelvis, &from->spine);
    sn_int_list joints = neck_and_head(p->arena, to), sources = neck_and_head(p->arena, from);
    copy_chain(p, &joints, sn_joint_map_chest(from), &sources);
}

/* The roll at a bone's far end comes in along it; the roll at its near end is taken back, so the skin there stays. */
sn_twist_rule sn_plan_twist(const sn_character *character, int bone, int end, bool is_upper, double along) {
    along = sn_clamp(along, 0, 1);
    return (sn_twist_rule){.bone = bone,
                           .neighbour = is_upper ? character->anchors[bone] : end,
                           .axis = sn_pose_direction(character->t_pose, bone, end),
                           .share = is_upper ? 1 - along : along};
}

static void plan_twists(sn_retarget_plan *p, const sn_int_list *twists, int bone, int end, bool is_upper) {
    for (int i = 0; i < twists->count; i++) {
        int joint = twists->items[i];
        p->rules[joint].drive = SN_DRIVE_TWIST;
        p->rules[joint].twist =
            sn_plan_twist(p->character, bone, end, is_upper, sn_along_bone(p->character->t_pose, bone, end, joint));
    }
}

static const sn_int_list *finger_to_copy(const sn_limb *arm, int finger) {
    if (arm->fingers[finger].count >= FEWEST_PHALANGES) return &arm->fingers[finger];
    for (int apart = 1; finger > 0 && apart < SN_FINGER_COUNT; apart++) {
        const int others[] = {finger - apart, finger + apart};
        for (int i = 0; i < SN_COUNT(others); i++)
            if (others[i] > 0 && others[i] < SN_FINGER_COUNT && arm->fingers[others[i]].count >= FEWEST_PHALANGES)
                return &arm->fingers[others[i]];
    }
    return NULL;
}

/* Hands are bound flat, relaxed or in a fist, so each phalanx is first laid as the actor's lies in its T-pose.
 * Thumbs are set too differently on their hands for that, and only take the turns. */
static void plan_finger(sn_retarget_plan *p, const sn_int_list *joints, const sn_int_list *sources, bool is_thumb) {
    sn_quat laid = sn_q_identity();
    for (int i = 0; i < joints->count && i < sources->count; i++) {
        if (!is_thumb && i + 1 < joints->count && i + 1 < sources->count)
            laid = sn_q_between(sn_pose_direction(p->character->t_pose, joints->items[i], joints->items[i + 1]),
                                sn_pose_direction(p->actor->t_pose, sources->items[i], sources->items[i + 1]));
        sn_copy_rule *rule = copy(p, joints->items[i], sources->items[i]);
        rule->t_pose = sn_q_mul(laid, rule->t_pose);
    }
}

static void plan_limb(sn_retarget_plan *p, const sn_limb *to, const sn_limb *from) {
    if (to->upper == SN_NONE || from->upper == SN_NONE) return;
    copy(p, to->collar, from->collar);
    copy(p, to->upper, from->upper)->aim_at = from->middle;
    copy(p, to->middle, from->middle)->aim_at = from->end;
    copy(p, to->end, from->end);
    copy(p, to->toe, from->toe);
    plan_twists(p, &to->upper_twists, to->upper, to->middle, true);
    plan_twists(p, &to->lower_twists, to->middle, to->end, false);
    for (int finger = 0; finger < SN_FINGER_COUNT && !p->settings->without_fingers; finger++) {
        const sn_int_list *sources = finger_to_copy(from, finger);
        if (sources) plan_finger(p, &to->fingers[finger], sources, finger == 0);
    }
}

/* An actor captured without arms would leave the character in its T-pose, so they hang from the chest instead. */
static void plan_hanging_arm(sn_retarget_plan *p, const sn_limb *arm, sn_side side) {
    static const double LOWERED = 75 * SN_RADIANS;
    sn_copy_rule *rule = copy(p, arm->upper, sn_joint_map_chest(&p->actor->joints));
    if (rule) rule->t_pose = sn_q_mul(sn_q_axis_angle(sn_v3(0, 0, side == SN_LEFT ? -1 : 1), LOWERED), rule->t_pose);
}

static void plan_humanoid(sn_retarget_plan *p) {
    const sn_character *actor = p->actor, *character = p->character;
    for (int side = 0; side < 2; side++) {
        const sn_limb *leg = &character->joints.legs[side], *arm = &character->joints.arms[side];
        plan_limb(p, leg, &actor->joints.legs[side]);
        /* A toe that the actor lacks goes with the foot, and is still bent by the ground. */
        if (actor->joints.legs[side].toe == SN_NONE) copy(p, leg->toe, actor->joints.legs[side].end);
        plan_limb(p, arm, &actor->joints.arms[side]);
        if (actor->joints.arms[side].upper == SN_NONE) plan_hanging_arm(p, arm, (sn_side)side);
    }
}

static const sn_leg *find_leg(const sn_character *body, const char *name) {
    for (int i = 0; i < body->legs.count; i++)
        if (sn_text_equal(body->legs.items[i].name, name)) return &body->legs.items[i];
    return NULL;
}

/* Where only one of the two has a hock, the line from the knee to the paw stands for the two bones. */
static void plan_animal_leg(sn_retarget_plan *p, const sn_limb *to, const sn_limb *from) {
    bool have_hocks = to->hock != SN_NONE && from->hock != SN_NONE;
    copy(p, to->collar, from->collar);
    copy(p, to->upper, from->upper)->aim_at = from->middle;
    copy(p, to->middle, from->middle)->aim_at = have_hocks ? from->hock : from->end;
    if (to->hock != SN_NONE) copy(p, to->hock, have_hocks ? from->hock : from->middle)->aim_at = from->end;
    copy(p, to->end, from->end);
    copy(p, to->toe, from->toe);
}

static void tilt(sn_retarget_plan *p, const int *joints, int count, sn_vec3 from, sn_vec3 to) {
    from.x = to.x = 0;
    for (int i = 0; i < count; i++)
        p->rules[joints[i]].copy.t_pose = sn_q_mul(sn_q_between(from, to), p->rules[joints[i]].copy.t_pose);
}

static sn_vec3 ahead_and_up(double degrees) {
    return sn_v3(0, sn_sin(degrees * SN_RADIANS), sn_cos(degrees * SN_RADIANS));
}

/* From the head to the node of it that lies furthest ahead; zero if it has none. */
static sn_vec3 find_muzzle(const sn_skeleton *skeleton) {
    const sn_trs *t_pose = skeleton->character->t_pose;
    int head = skeleton->character->joints.head, tip = head;
    for (int i = 1; i < skeleton->tree.size[head]; i++) {
        int node = skeleton->tree.order[skeleton->tree.place[head] + i];
        if (t_pose[node].position.z > t_pose[tip].position.z) tip = node;
    }
    return sn_pose_direction(t_pose, head, tip);
}

/* A stand that was built from a take carries its head and tail as that take mostly does, and a take of sniffing the
 * ground would come out level. So the tail goes by its true slope, and the neck and head by their slope away from that
 * of a dog at ease. */
static void discount_habits(sn_retarget_plan *p) {
    static const double NECK_AT_EASE = 20, MUZZLE_AT_EASE = -15;
    const sn_joint_map *from = &p->actor->joints, *to = &p->character->joints;
    const sn_trs *theirs = p->actor->t_pose, *own = p->character->t_pose;
    if (from->tail.count > 1 && to->tail.count > 1)
        tilt(p, to->tail.items, to->tail.count, sn_pose_direction(own, to->tail.items[0], *SN_LAST(to->tail)),
             sn_pose_direction(theirs, from->tail.items[0], *SN_LAST(from->tail)));
    if (from->head == SN_NONE || to->head == SN_NONE) return;
    if (from->neck.count > 0)
        tilt(p, to->neck.items, to->neck.count, ahead_and_up(NECK_AT_EASE),
             sn_pose_direction(theirs, from->neck.items[0], from->head));
    tilt(p, &to->head, 1, ahead_and_up(MUZZLE_AT_EASE), find_muzzle(&p->from));
}

static void plan_animal(sn_retarget_plan *p) {
    const sn_joint_map *from = &p->actor->joints, *to = &p->character->joints;
    if (from->tail.count > 0) copy_chain(p, &to->tail, pelvis_of(p), &from->tail);
    if (p->actor->reference == SN_REFERENCE_MOTION) discount_habits(p);
    for (int i = 0; i < p->character->legs.count; i++) {
        const sn_leg *leg = &p->character->legs.items[i], *source = sn_leg_counterpart(p, i);
        if (source) plan_animal_leg(p, &leg->joints, &source->joints);
    }
}

/* Loops, grips and travel are read from these, whatever joints the character has. */
static void need_landmarks(sn_retarget_plan *p) {
    const sn_joint_map *map = &p->actor->joints;
    for (int side = 0; side < 2; side++) {
        const sn_limb *arm = &map->arms[side];
        if (arm->upper != SN_NONE) p->is_source[arm->upper] = p->is_source[arm->middle] = p->is_source[arm->end] = true;
    }
    p->is_source[sn_joint_map_chest(map)] = true;
    for (int node = map->hips; node != SN_NONE; node = p->from.tree.parent[node])
        p->is_source[node] = true;
    p->counterparts[map->hips] = p->character->joints.hips;
    if (p->from.root != SN_NONE) p->counterparts[p->from.root] = p->to.root;
}

/* People of any build use the same rifle. A body of quite another size, or a file that is wrong about its unit, needs
 * one to match. */
static double choose_grip_scale(const sn_character *actor, const sn_character *character) {
    static const double LIKE_SIZE = 1.5;
    double ratio = character->leg_length / actor->leg_length;
    if (sn_has_both_arms(&actor->joints) && sn_has_both_arms(&character->joints))
        ratio = sn_limb_length(character->t_pose, character->joints.arms) /
                sn_limb_length(actor->t_pose, actor->joints.arms);
    return ratio < LIKE_SIZE && ratio > 1 / LIKE_SIZE ? 1 : ratio;
}

/* Travel is scaled by the ratio of the legs. An animal goes only as far as its relatively shortest pair can stride. */
static const sn_character *measured_by_shortest_leg(sn_arena *arena, const sn_character *actor,
                                                    const sn_character *character) {
    if (actor->joints.body != SN_ANIMAL) return actor;
    sn_character *measured = SN_COPY(arena, sn_character, actor, 1);
    for (int leg = 2; leg < character->legs.count; leg++) {
        const sn_leg *own = &character->legs.items[leg], *theirs = find_leg(actor, own->name);
        if (theirs)
            measured->leg_length = fmax(measured->leg_length, theirs->length * character->leg_length / own->length);
    }
    return measured;
}

sn_retarget_plan sn_plan_retarget(sn_arena *arena, sn_skeleton from, sn_skeleton to,
                                  const sn_retarget_settings *settings) {
    const sn_character *character = to.character,
                       *actor = from.character = measured_by_shortest_leg(arena, from.character, character);
    int actor_count = from.tree.count;
    sn_retarget_plan p = {.arena = arena,
                          .from = from,
                          .to = to,
                          .actor = actor,
                          .character = character,
                          .settings = settings,
                          .grip_scale =
                              settings->grip_scale > 0 ? settings->grip_scale : choose_grip_scale(actor, character),
                          .rules = SN_ARRAY(arena, sn_joint_rule, to.tree.count),
                          .counterparts = SN_ARRAY_UNSET(arena, int, actor_count),
                          .is_source = SN_ARRAY(arena, bool, actor_count)};
    for (int node = 0; node < actor_count; node++)
        p.counterparts[node] = SN_NONE;
    for (int node = 0; node < to.tree.count; node++) {
        if (character->anchors[node] == SN_NONE) continue;
        const sn_trs *own = &character->t_pose[node], *anchor = &character->t_pose[character->anchors[node]];
        p.rules[node].local_rotation = sn_q_relative(anchor->rotation, own->rotation);
        p.rules[node].local_position = sn_q_unrotate(anchor->rotation, sn_v3_sub(own->position, anchor->position));
    }

    plan_trunk(&p);
    if (character->joints.body == SN_ANIMAL)
        plan_animal(&p);
    else
        plan_humanoid(&p);
    need_landmarks(&p);
    return p;
}

sn_quat sn_copied_turn(const sn_character *actor, const sn_copy_rule *rule, const sn_trs *actor_pose) {
    sn_quat turn = sn_turn_of(actor, actor_pose, rule->source);
    if (rule->blend > 0) turn = sn_q_slerp(turn, sn_turn_of(actor, actor_pose, rule->next_source), rule->blend);
    if (rule->aim_at == SN_NONE) return turn;
    /* Position keys and twist joints inside a bone can point it elsewhere than its joint's rotation does. */
    sn_vec3 turned =
        sn_q_rotate(turn, sn_v3_sub(actor->t_pose[rule->aim_at].position, actor->t_pose[rule->source].position));
    return sn_q_mul(
        sn_q_between(turned, sn_v3_sub(actor_pose[rule->aim_at].position, actor_pose[rule->source].position)), turn);
}

const sn_leg *sn_leg_counterpart(const sn_retarget_plan *plan, int leg) {
    return leg < 2 ? &plan->actor->legs.items[leg] : find_leg(plan->actor, plan->character->legs.items[leg].name);
}
