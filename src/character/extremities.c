/* Finds toes, fingers and twist joints. */
#include "character/anatomy.h"

enum { PHALANGES = 3, MOST_DIGITS = 16 };

static const double LONGEST_FOOT = 0.9, SHORTEST_FOOT = 0.07; /* legs */
static const double OFF_AXIS = 0.1;                           /* of a twist joint, in lengths of its bone */
static const double CLEAR_OF_THE_ENDS = 0.15;                 /* for one that no name marks */

static bool is_body(const sn_bone_facts *bone) {
    return bone->is_bone && !bone->hint.is_helper;
}

int sn_find_foot_tip(const sn_survey *survey, const sn_limb *leg) {
    const sn_trs *pose = sn_survey_shape(survey);
    const sn_hierarchy *tree = &survey->tree;
    double limb = sn_limb_length(pose, leg), furthest = SHORTEST_FOOT * limb;
    int tip = SN_NONE;
    for (int i = 1; i < tree->size[leg->end]; i++) {
        int node = tree->order[tree->place[leg->end] + i];
        double distance = sn_pose_distance(pose, leg->end, node);
        if (!is_body(&survey->bones[node]) || distance <= furthest || distance > LONGEST_FOOT * limb) continue;
        furthest = distance;
        tip = node;
    }
    return tip;
}

/* The first joint on the way to the tip that lies well away from the ankle, unless one is named as the toe. */
int sn_find_toe(const sn_survey *survey, const sn_limb *leg) {
    int tip = sn_find_foot_tip(survey, leg), toe = SN_NONE;
    if (tip == SN_NONE) return SN_NONE;
    const sn_trs *pose = sn_survey_shape(survey);
    sn_int_list path = sn_survey_path(survey, leg->end, tip);
    for (int i = 0; i < path.count; i++) {
        const sn_name_hint *hint = &survey->bones[path.items[i]].hint;
        if (hint->is_end || sn_pose_distance(pose, leg->end, path.items[i]) < SHORTEST_FOOT * sn_limb_length(pose, leg))
            continue;
        if (hint->parts == SN_PART_TOE) return path.items[i];
        if (toe == SN_NONE) toe = path.items[i];
    }
    return toe;
}

/* Twist joints sit in the chain between a bone's two ends, or branch off it and lie along it. */
static sn_int_list find_twists(const sn_survey *survey, int from, int to) {
    const sn_trs *pose = sn_survey_shape(survey);
    const sn_hierarchy *tree = &survey->tree;
    sn_vec3 axis = sn_pose_direction(pose, from, to);
    double length = sn_pose_distance(pose, from, to);
    sn_int_list twists = {0};
    for (int i = 1; i < tree->size[from]; i++) {
        int node = tree->order[tree->place[from] + i];
        const sn_bone_facts *bone = &survey->bones[node];
        if (sn_hierarchy_contains(tree, to, node) || !is_body(bone) || bone->hint.is_end) continue;
        sn_vec3 offset = sn_v3_sub(pose[node].position, pose[from].position);
        double share = sn_v3_dot(offset, axis) / length;
        bool on_bone =
            sn_v3_length(sn_v3_reject(offset, axis)) < OFF_AXIS * length && share > -OFF_AXIS && share < 1 + OFF_AXIS;
        bool midway = share > CLEAR_OF_THE_ENDS && share < 1 - CLEAR_OF_THE_ENDS;
        bool in_use = bone->is_active || sn_hierarchy_contains(tree, node, to);
        if (on_bone && (bone->hint.is_twist || (midway && in_use))) SN_PUSH(survey->arena, twists, node);
    }
    return twists;
}

typedef struct digit {
    sn_int_list joints;
    int finger;    /* or SN_NONE */
    double length; /* from the wrist, along its bones */
} digit;

static int body_children(const sn_survey *survey, int node) {
    int count = 0;
    for (int child = survey->tree.first_child[node]; child != SN_NONE; child = survey->tree.next_sibling[child])
        count += is_body(&survey->bones[child]);
    return count;
}

/* The unbranched chain that ends in a leaf, without the markers at its end. */
static digit digit_ending_at(const sn_survey *survey, const sn_limb *arm, int leaf) {
    int fork = survey->tree.parent[leaf];
    while (fork != arm->end && body_children(survey, fork) == 1)
        fork = survey->tree.parent[fork];
    digit found = {.joints = sn_survey_path(survey, fork, leaf), .finger = SN_NONE};
    for (int node = leaf; node != arm->end; node = survey->tree.parent[node])
        found.length += survey->bones[node].length;
    while (found.joints.count > 0 && survey->bones[*SN_LAST(found.joints)].hint.is_end)
        found.joints.count--;
    for (int i = 0; i < found.joints.count && found.finger == SN_NONE; i++)
        found.finger = survey->bones[found.joints.items[i]].hint.finger;
    return found;
}

/* A metacarpal starts nearer to the wrist than to the knuckle, or is the idle one of too many joints. */
static bool starts_in_palm(const sn_survey *survey, const sn_limb *arm, const sn_int_list *joints, bool is_thumb) {
    if (joints->count < 2) return false;
    int first = joints->items[0];
    if (joints->count > PHALANGES && !survey->bones[first].is_active && survey->bones[*SN_LAST(*joints)].is_active)
        return true;
    const sn_trs *pose = sn_survey_shape(survey);
    return !is_thumb && sn_pose_distance(pose, arm->end, first) < sn_pose_distance(pose, first, joints->items[1]);
}

static sn_int_list phalanges(const sn_survey *survey, const sn_limb *arm, const digit *found) {
    sn_int_list joints = found->joints;
    while (starts_in_palm(survey, arm, &joints, found->finger == 0)) {
        joints.items++;
        joints.count--;
    }
    joints.count = joints.capacity = SN_MIN(joints.count, PHALANGES);
    return joints;
}

/* The thumb is the shortest digit; the fingers follow by how far their knuckles are from its middle joint. */
static void number_by_geometry(const sn_survey *survey, const sn_limb *arm, digit *digits, int count) {
    int thumb = 0;
    for (int i = 1; i < count; i++)
        if (digits[i].length < digits[thumb].length) thumb = i;
    double distances[MOST_DIGITS];
    for (int i = 0; i < count; i++)
        distances[i] = i == thumb ? -1
                                  : sn_pose_distance(sn_survey_shape(survey), digits[thumb].joints.items[1],
                                                     phalanges(survey, arm, &digits[i]).items[0]);
    for (int i = 0; i < count; i++) {
        digits[i].finger = 0;
        for (int k = 0; k < count; k++)
            digits[i].finger += distances[k] < distances[i];
    }
}

static void find_fingers(const sn_survey *survey, sn_limb *arm) {
    const sn_hierarchy *tree = &survey->tree;
    digit digits[MOST_DIGITS];
    int count = 0;
    bool named = false;
    for (int i = 1; i < tree->size[arm->end] && count < MOST_DIGITS; i++) {
        int node = tree->order[tree->place[arm->end] + i];
        if (!is_body(&survey->bones[node]) || body_children(survey, node) > 0) continue;
        digit found = digit_ending_at(survey, arm, node);
        if (found.joints.count < (found.finger == SN_NONE ? 2 : 1)) continue;
        named |= found.finger != SN_NONE;
        digits[count++] = found;
    }
    if (!named && count < 2) return;
    if (!named) number_by_geometry(survey, arm, digits, count);
    for (int i = 0; i < count; i++) {
        int finger = digits[i].finger;
        if (finger == SN_NONE || finger >= SN_FINGER_COUNT) continue;
        sn_int_list joints = phalanges(survey, arm, &digits[i]);
        if (joints.count > arm->fingers[finger].count) arm->fingers[finger] = joints;
    }
}

void sn_find_extremities(const sn_survey *survey, sn_joint_map *map) {
    for (int side = 0; side < 2; side++) {
        sn_limb *limbs[] = {&map->legs[side], &map->arms[side]};
        for (int i = 0; i < SN_COUNT(limbs) && limbs[i]->upper != SN_NONE; i++) {
            limbs[i]->upper_twists = find_twists(survey, limbs[i]->upper, limbs[i]->middle);
            limbs[i]->lower_twists = find_twists(survey, limbs[i]->middle, limbs[i]->end);
        }
        map->legs[side].toe = sn_find_toe(survey, &map->legs[side]);
        if (map->arms[side].upper != SN_NONE) find_fingers(survey, &map->arms[side]);
    }
}
