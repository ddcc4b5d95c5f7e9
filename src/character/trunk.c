/* Finds the hips, the spine, the neck, the head and the collars between the limbs. */
#include "character/anatomy.h"

enum { LONGEST_NECK = 8 }; /* joints from the chest to the head; without arms, from the hips */

static const double CLEAR_MARGIN = 0.02; /* legs */

static int branch_of(const sn_survey *survey, const sn_limb pair[2]) {
    if (pair[SN_LEFT].upper == SN_NONE || pair[SN_RIGHT].upper == SN_NONE) return SN_NONE;
    return sn_limbs_fork(&survey->tree, pair);
}

static bool holds_a_limb(const sn_survey *survey, const sn_limb pair[2], int node) {
    for (int side = 0; side < 2; side++)
        if (pair[side].upper != SN_NONE && sn_hierarchy_contains(&survey->tree, node, pair[side].upper)) return true;
    return false;
}

/* Some rigs hang the thighs from the first spine joint; the hips are then its parent, which lies nearer to them. */
static int lower_to_pelvis(const sn_survey *survey, const sn_joint_map *map, int hips) {
    const sn_trs *pose = sn_survey_shape(survey);
    sn_vec3 centre = sn_limbs_centre(pose, map->legs);
    int parent = survey->tree.parent[hips];
    if (parent == SN_NONE || survey->bones[hips].hint.parts & SN_PART_HIPS) return hips;
    double gain = sn_v3_distance(pose[hips].position, centre) - sn_v3_distance(pose[parent].position, centre);
    return gain > CLEAR_MARGIN * sn_limb_length(pose, map->legs) ? parent : hips;
}

/* How well a joint carries the trunk on towards the head: far from the feet, on the midline, and in use. */
static double upward_score(const sn_survey *survey, const sn_joint_map *map, int from, int node) {
    const sn_trs *pose = sn_survey_shape(survey);
    const sn_bone_facts *bone = &survey->bones[node];
    bool has_arms = sn_has_both_arms(map);
    const sn_limb *pair = has_arms ? map->arms : map->legs;
    sn_vec3 up = has_arms ? sn_v3_direction(sn_limbs_centre(pose, map->legs), sn_limbs_centre(pose, pair))
                          : sn_legs_upward(pose, pair);
    double leg = sn_limb_length(pose, map->legs);
    double aside =
        fabs(sn_v3_dot(sn_v3_sub(pose[node].position, pose[from].position), sn_limbs_leftward(pose, pair))) / leg;
    double rise = bone->length > CLEAR_MARGIN * leg ? sn_v3_dot(sn_pose_direction(pose, from, node), up) : 0.5;
    unsigned upward_parts = SN_PART_SPINE | SN_PART_NECK | SN_PART_HEAD;
    double named = bone->hint.parts & upward_parts ? 1.5 : bone->hint.parts ? -1.5 : 0;
    return rise + named + bone->leads_to_active / 2.0 + (survey->tree.size[node] > 2) / 4.0 - 4 * aside;
}

static int next_upward(const sn_survey *survey, const sn_joint_map *map, int from) {
    int best = SN_NONE;
    double best_score = 0;
    for (int child = survey->tree.first_child[from]; child != SN_NONE; child = survey->tree.next_sibling[child]) {
        const sn_bone_facts *bone = &survey->bones[child];
        if (!bone->is_bone || bone->hint.is_end || bone->hint.is_helper) continue;
        if (holds_a_limb(survey, map->arms, child) || holds_a_limb(survey, map->legs, child)) continue;
        double score = upward_score(survey, map, from, child);
        if (score <= best_score) continue;
        best = child;
        best_score = score;
    }
    return best;
}

static int active_branches(const sn_survey *survey, int node) {
    int count = 0;
    for (int child = survey->tree.first_child[node]; child != SN_NONE; child = survey->tree.next_sibling[child])
        count += survey->bones[child].leads_to_active;
    return count;
}

/* A last joint may only mark the crown. It is then idle, or lies too far up for the end of a neck. */
static bool could_be_head(const sn_survey *survey, const sn_joint_map *map, int node, bool is_likely) {
    static const double LONGEST_NECK_BONE = 1.2;  /* of the one below it */
    static const double LONGEST_TWO_BONES = 0.16; /* legs */
    const sn_bone_facts *bone = &survey->bones[node], *below = &survey->bones[survey->tree.parent[node]];
    double leg = sn_limb_length(sn_survey_shape(survey), map->legs);
    if (survey->tree.size[node] > 1) return is_likely || (bone->is_active && bone->length > CLEAR_MARGIN * leg);
    bool shows_use = survey->bind || survey->is_animated;
    if (shows_use && !bone->is_active) return false;
    bool is_alone = survey->tree.size[survey->tree.parent[node]] == 2;
    if (!is_likely) return is_alone && bone->length + below->length < LONGEST_TWO_BONES * leg;
    return shows_use || bone->length < LONGEST_NECK_BONE * below->length;
}

/* Climbs to the joint named as the head. Without such a name, the head is the second joint above the chest, unless
 * the face branches from the first, or a higher one is in use and more than a marker. */
static int find_head(const sn_survey *survey, const sn_joint_map *map, int from) {
    enum { EYES_AND_JAW = 3 };
    bool has_arms = sn_has_both_arms(map), settled = false;
    int unnamed = SN_NONE, node = next_upward(survey, map, from);
    for (int step = 0; step < LONGEST_NECK && node != SN_NONE; step++, node = next_upward(survey, map, node)) {
        if (survey->bones[node].hint.parts == SN_PART_HEAD) return node;
        if (settled) continue;
        if (step == 0 || could_be_head(survey, map, node, step == 1 || !has_arms)) unnamed = node;
        settled = active_branches(survey, node) >= (step == 0 ? EYES_AND_JAW : 2);
    }
    return unnamed;
}

/* Some rigs hang the collars from the neck, which then lies above them and has only the head to carry. */
static bool is_neck(const sn_survey *survey, const sn_joint_map *map, int node) {
    if (survey->bones[node].hint.parts) return survey->bones[node].hint.parts == SN_PART_NECK;
    int collar = map->arms[SN_LEFT].collar;
    if (map->head == SN_NONE || survey->tree.parent[map->head] != node || collar == SN_NONE) return false;
    const sn_trs *pose = sn_survey_shape(survey);
    sn_vec3 up = sn_pose_direction(pose, survey->tree.parent[node], node);
    return sn_v3_dot(sn_v3_sub(pose[node].position, pose[collar].position), up) >
           CLEAR_MARGIN * sn_limb_length(pose, map->legs);
}

/* Of the joints between the chest and the upper arm, the one that starts the longest bone. */
static int find_collar(const sn_survey *survey, int branch, int upper_arm) {
    int collar = SN_NONE;
    double longest = 0;
    for (int node = upper_arm; survey->tree.parent[node] != branch; node = survey->tree.parent[node]) {
        if (survey->bones[node].length <= longest) continue;
        longest = survey->bones[node].length;
        collar = survey->tree.parent[node];
    }
    return collar;
}

/* Without arms, nothing marks the chest but the joint below the neck. */
static int chest_below_head(const sn_survey *survey, const sn_joint_map *map) {
    int chest = map->head == SN_NONE ? map->hips : survey->tree.parent[map->head];
    while (chest != map->hips && survey->bones[chest].hint.parts == SN_PART_NECK)
        chest = survey->tree.parent[chest];
    return chest;
}

void sn_find_trunk(const sn_survey *survey, sn_joint_map *map) {
    int fork = branch_of(survey, map->legs), chest = branch_of(survey, map->arms);
    if (chest != SN_NONE) fork = sn_hierarchy_common_ancestor(&survey->tree, fork, chest);
    if (fork == SN_NONE) return;
    map->hips = lower_to_pelvis(survey, map, fork);
    map->head = find_head(survey, map, chest == SN_NONE ? fork : chest);
    if (chest == SN_NONE) {
        chest = chest_below_head(survey, map);
    } else {
        for (int side = 0; side < 2; side++)
            map->arms[side].collar = find_collar(survey, chest, map->arms[side].upper);
        if (chest != map->hips && is_neck(survey, map, chest)) chest = survey->tree.parent[chest];
    }
    map->spine = sn_survey_path(survey, map->hips, chest);
    if (map->head != SN_NONE) map->neck = sn_survey_path(survey, chest, survey->tree.parent[map->head]);
}

/* A chain that leaves the body where the legs do and is neither of them nor the spine. */
static bool has_tail(const sn_survey *survey, const sn_joint_map *map) {
    static const double SHORTEST_TAIL = 0.25; /* legs */
    const sn_hierarchy *tree = &survey->tree;
    int fork = branch_of(survey, map->legs);
    double leg = sn_limb_length(sn_survey_shape(survey), map->legs);
    for (int child = tree->first_child[fork]; child != SN_NONE; child = tree->next_sibling[child]) {
        if (holds_a_limb(survey, map->legs, child) || holds_a_limb(survey, map->arms, child)) continue;
        if (tree->size[child] > 2 && survey->bones[child].reach > SHORTEST_TAIL * leg) return true;
    }
    return false;
}

bool sn_is_four_legged(const sn_survey *survey, const sn_joint_map *map) {
    static const double LEVEL_BACK = 0.5, ALIKE = 0.7; /* cosines */
    if (!sn_has_both_arms(map) || branch_of(survey, map->legs) == SN_NONE) return false;
    double along_back = 0, along_arms = 0;
    int count = survey->shapes.frames.count;
    for (int frame = 0; frame < count; frame++) {
        const sn_trs *pose = sn_poses_frame(&survey->shapes, frame);
        sn_vec3 up = sn_legs_upward(pose, map->legs);
        along_back +=
            sn_v3_dot(up, sn_v3_direction(sn_limbs_centre(pose, map->legs), sn_limbs_centre(pose, map->arms))) / count;
        along_arms += sn_v3_dot(up, sn_legs_upward(pose, map->arms)) / count;
    }
    /* A person can crawl through a whole take, but is not bound that way and has no tail. */
    bool could_be_crawling = !survey->bind && survey->is_animated && !has_tail(survey, map);
    return along_back < LEVEL_BACK && along_arms > ALIKE && !could_be_crawling;
}
