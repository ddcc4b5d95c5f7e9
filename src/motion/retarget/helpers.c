/* Finds what should move the joints that have no role and that no component names. */
#include "motion/retarget/extras.h"

#include "base/text.h"
#include "character/joint_map.h"
#include "character/survey.h"
#include "scene/namesakes.h"
#include "scene/track_edit.h"

#include <string.h>

static const double SAME_PLACE = 0.05, NEAR_ITS_JOINT = 0.35; /* legs */

enum { LARGEST_HELPER = 16 }; /* nodes; a larger tree beside the body is another character */

typedef struct search {
    sn_retarget_plan *plan;
    const int *namesakes;
    const unsigned char *moves; /* of the actor's nodes; worked out when first needed */
} search;

static bool says(sn_arena *arena, const sn_node *node, const char *const *words, int count) {
    const char *name = sn_text_lower(arena, sn_name_without_namespace(node->name));
    for (int i = 0; i < count; i++)
        if (strstr(name, words[i])) return true;
    return false;
}

static bool is_prop(sn_arena *arena, const sn_node *node) {
    static const char *const words[] = {"weapon", "gun", "prop", "sword", "shield", "item"};
    return says(arena, node, words, SN_COUNT(words));
}

static bool is_aim(sn_arena *arena, const sn_node *node) {
    static const char *const words[] = {"aim"};
    return says(arena, node, words, SN_COUNT(words));
}

/* The joint that an IK goal, a pole or a control is named after. */
static int named_joint(const sn_joint_map *map, sn_name_hint hint) {
    if (!hint.is_helper || hint.side == 0) return SN_NONE;
    sn_side side = hint.side > 0 ? SN_LEFT : SN_RIGHT;
    if (hint.parts & SN_PART_HAND) return map->arms[side].end;
    if (hint.parts & (SN_PART_FOOT | SN_PART_TOE)) return map->legs[side].end;
    if (hint.parts == SN_PART_FOREARM) return map->arms[side].middle;
    return hint.parts == SN_PART_SHIN ? map->legs[side].middle : SN_NONE;
}

static int coinciding_joint(const sn_retarget_plan *plan, int node) {
    const sn_joint_map *map = &plan->character->joints;
    const int joints[] = {map->legs[SN_LEFT].end,
                          map->legs[SN_RIGHT].end,
                          map->arms[SN_LEFT].end,
                          map->arms[SN_RIGHT].end,
                          map->head,
                          map->hips};
    for (int i = 0; i < SN_COUNT(joints); i++)
        if (joints[i] != SN_NONE &&
            sn_pose_distance(plan->to.rest, node, joints[i]) < SAME_PLACE * plan->character->leg_length)
            return joints[i];
    return SN_NONE;
}

static void give(sn_retarget_plan *plan, int joint, sn_extra_rule rule) {
    plan->rules[joint].extra = SN_COPY(plan->arena, sn_extra_rule, &rule, 1);
}

/* A goal that rests far from its hand or foot was left at the origin, and belongs right on it. */
static bool follow(sn_retarget_plan *plan, int node, int leader, bool may_snap) {
    if (leader == SN_NONE) return false;
    bool is_far = sn_pose_distance(plan->to.rest, node, leader) > NEAR_ITS_JOINT * plan->character->leg_length;
    give(plan, node, sn_extra_following(plan, node, leader, may_snap && is_far));
    return true;
}

static unsigned char motion_of(search *s, int source) {
    if (!s->moves) s->moves = sn_scene_moving_channels(s->plan->arena, s->plan->from.scene);
    return s->moves[source] & (SN_MOVES_POSITION | SN_MOVES_ROTATION);
}

static bool copy_namesake(search *s, int joint) {
    sn_retarget_plan *plan = s->plan;
    int source = s->namesakes[joint];
    if (source == SN_NONE || plan->counterparts[source] != SN_NONE) return false;
    bool is_inside = sn_is_on_body(&plan->to, joint);
    unsigned char motion = motion_of(s, source);
    if (!motion && (is_inside || !sn_is_on_body(&plan->from, source))) return false;

    sn_extra_rule rule =
        sn_extra_from(plan, SN_EXTRA_NAMESAKE, (sn_int_list){SN_COPY(plan->arena, int, &source, 1), 1, 1});
    if (rule.base == SN_NONE && is_aim(plan->arena, &plan->to.scene->nodes.items[joint])) {
        rule.base = sn_joint_map_chest(&plan->actor->joints);
        rule.own_base = sn_joint_map_chest(&plan->character->joints);
    }
    if (rule.base == SN_NONE) rule.kind = SN_EXTRA_PARENT;
    if (rule.base != SN_NONE && sn_hierarchy_contains(&plan->to.tree, joint, rule.own_base)) return false;
    rule.is_loose = rule.base == SN_NONE || !is_inside || motion & SN_MOVES_POSITION;
    rule.offset = sn_extra_rest_offset(plan, &rule, joint);
    give(plan, joint, rule);
    plan->counterparts[source] = joint;
    return true;
}

/* Returns whether the node now has a rule. */
static bool plan_outsider(search *s, int index, bool is_carried) {
    sn_retarget_plan *plan = s->plan;
    const sn_joint_map *map = &plan->character->joints;
    const sn_node *node = &plan->to.scene->nodes.items[index];
    sn_name_hint hint = sn_name_hint_of(node->name);
    int hand = map->arms[hint.side > 0 ? SN_LEFT : SN_RIGHT].end;
    /* IK goals have to agree with the character's own limbs, whatever the actor's did. */
    if (follow(plan, index, named_joint(map, hint), hint.parts & (SN_PART_HAND | SN_PART_FOOT))) return true;
    if (hint.is_helper && hint.parts & SN_PART_HAND && is_prop(plan->arena, node))
        return follow(plan, index, hand, true);
    if (copy_namesake(s, index)) return true;
    if (is_carried) return false;
    if (is_prop(plan->arena, node)) return follow(plan, index, hand, true);
    if (is_aim(plan->arena, node)) return follow(plan, index, sn_joint_map_chest(map), false);
    return node->kind == SN_NODE_JOINT && follow(plan, index, coinciding_joint(plan, index), false);
}

/* What hangs from a follower needs no keys to follow the same joint. */
static bool is_same_ride(const sn_extra_rule *above, const sn_extra_rule *rule) {
    return above && above->kind == SN_EXTRA_FOLLOW && rule->kind == SN_EXTRA_FOLLOW &&
           above->own_base == rule->own_base && !above->is_snapped && !rule->is_snapped;
}

/* Marks the nodes that have a role or hold one that has, since those must stay as the body's rules leave them. The
 * bones of a palm hold only fingers, which keep their own turns. */
static const bool *find_taken(const sn_retarget_plan *plan) {
    const sn_hierarchy *tree = &plan->to.tree;
    bool *is_taken = SN_ARRAY(plan->arena, bool, tree->count), *is_finger = SN_ARRAY(plan->arena, bool, tree->count);
    for (int i = 0; i < 2 * SN_FINGER_COUNT; i++) {
        const sn_int_list *finger = &plan->character->joints.arms[i % 2].fingers[i / 2];
        for (int k = 0; k < finger->count; k++)
            is_finger[finger->items[k]] = true;
    }
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place];
        bool passes_up = is_taken[node] || (is_finger[node] ? plan->settings->without_fingers
                                                            : plan->rules[node].drive != SN_DRIVE_FOLLOW);
        is_taken[node] = passes_up || is_finger[node];
        if (tree->parent[node] != SN_NONE) is_taken[tree->parent[node]] |= passes_up;
    }
    return is_taken;
}

/* What lies in a tree beside the body, and not on the way up from its hips. */
static bool *find_outsiders(const sn_skeleton *body, sn_arena *arena) {
    bool *is_outsider = SN_ARRAY(arena, bool, body->tree.count);
    for (int place = 0; place < body->tree.count;) {
        int node = body->tree.order[place], size = body->tree.size[node];
        bool is_above = node != body->character->joints.hips &&
                        sn_hierarchy_contains(&body->tree, node, body->character->joints.hips);
        for (int i = 0; !is_above && !sn_is_on_body(body, node) && size <= LARGEST_HELPER && i < size; i++)
            is_outsider[body->tree.order[place + i]] = true;
        place += is_above ? 1 : size;
    }
    return is_outsider;
}

static void note_lost_props(search *s, const bool *is_eligible, sn_notes *notes) {
    const sn_retarget_plan *plan = s->plan;
    for (int index = 0; index < plan->from.tree.count; index++) {
        const sn_node *node = &plan->from.scene->nodes.items[index];
        if (!is_eligible[index] || plan->is_source[index] || node->kind != SN_NODE_JOINT) continue;
        bool is_goal = sn_name_hint_of(node->name).parts & SN_PART_HAND;
        if (!is_goal && (is_prop(plan->arena, node) || is_aim(plan->arena, node)) && motion_of(s, index))
            sn_notes_add(notes, SN_NOTE_DROPPED,
                         "the motion of \"%s\", which the character lacks; --add gives it that joint", node->name);
    }
}

/* 3ds Max's Biped hangs a bone's twist joints beside it, from its parent, and moves them by a rule of its own. */
static void plan_twists_beside(sn_retarget_plan *plan, int bone, int end, bool is_upper) {
    const sn_hierarchy *tree = &plan->to.tree;
    for (int top = tree->first_child[tree->parent[bone]]; top != SN_NONE; top = tree->next_sibling[top]) {
        if (top == bone || sn_pose_distance(plan->to.rest, top, bone) > SAME_PLACE * plan->character->leg_length)
            continue;
        sn_name_hint hint = sn_name_hint_of(plan->to.scene->nodes.items[top].name);
        bool is_of_upper_bone = hint.parts == SN_PART_UPPER_ARM || hint.parts == SN_PART_THIGH;
        if (!hint.is_twist || (!is_upper && is_of_upper_bone)) continue;
        for (int i = 0; i < tree->size[top]; i++) {
            int joint = tree->order[tree->place[top] + i];
            sn_extra_rule rule = sn_extra_following(plan, joint, bone, false);
            rule.twist =
                sn_plan_twist(plan->character, bone, end, is_upper, sn_along_bone(plan->to.rest, bone, end, joint));
            if (!plan->rules[joint].extra) give(plan, joint, rule);
        }
    }
}

void sn_plan_helpers(sn_retarget_plan *plan, sn_notes *notes) {
    const sn_joint_map *map = &plan->character->joints;
    for (int i = 0; i < 4 && map->body == SN_HUMANOID; i++) {
        const sn_limb *limb = i < 2 ? &map->arms[i] : &map->legs[i - 2];
        if (limb->upper == SN_NONE) continue;
        plan_twists_beside(plan, limb->upper, limb->middle, true);
        plan_twists_beside(plan, limb->middle, limb->end, false);
    }
    if (plan->settings->without_helpers) return;
    bool *is_eligible = find_outsiders(&plan->from, plan->arena);
    for (int node = 0; node < plan->from.tree.count; node++)
        is_eligible[node] |= sn_is_on_body(&plan->from, node);
    search s = {plan, sn_find_namesakes(plan->arena, plan->to.scene, plan->from.scene, is_eligible), NULL};
    const sn_hierarchy *tree = &plan->to.tree;
    const bool *is_taken = find_taken(plan), *is_outsider = find_outsiders(&plan->to, plan->arena);
    const sn_extra_rule **carriers = SN_ARRAY(plan->arena, const sn_extra_rule *, tree->count); /* at or above a node */
    for (int place = 0; place < tree->count; place++) {
        int index = tree->order[place], parent = tree->parent[index];
        const sn_node *node = &plan->to.scene->nodes.items[index];
        carriers[index] = plan->rules[index].extra || parent == SN_NONE ? plan->rules[index].extra : carriers[parent];
        if (is_taken[index] || plan->rules[index].extra || node->mesh || node->camera || node->kind == SN_NODE_TIP)
            continue;
        if (sn_is_on_body(&plan->to, index)) copy_namesake(&s, index);
        if (!is_outsider[index] || !plan_outsider(&s, index, carriers[index] != NULL)) continue;
        if (is_same_ride(carriers[index], plan->rules[index].extra))
            plan->rules[index].extra = NULL;
        else
            carriers[index] = plan->rules[index].extra;
    }
    note_lost_props(&s, is_eligible, notes);
}
