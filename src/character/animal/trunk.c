/* Finds an animal's spine, neck, head and tail, from the way that it stands. */
#include "character/animal/animal.h"
#include "character/joint_map.h"

static const double SHORTEST_WING = 0.5, SHORTEST_TAIL = 0.1; /* legs */
static const double ASIDE_COST = 4, RISE_WEIGHT = 0.5, NAME_BONUS = 2;

typedef struct body {
    const sn_survey *survey;
    const sn_trs *pose;
    bool *leads_to_leg;
    double leg, midline;
} body;

static bool is_free(const body *b, int node) {
    const sn_bone_facts *bone = &b->survey->bones[node];
    return bone->is_bone && !bone->hint.is_helper && !b->leads_to_leg[node] &&
           b->survey->scene->nodes.items[node].kind != SN_NODE_TIP;
}

/* How well a branch carries the body on to the front (`way` 1) or the back (-1). Not above 0 if it does not. */
static double branch_score(const body *b, int from, int node, int way) {
    const sn_hierarchy *tree = &b->survey->tree;
    double furthest = 0;
    bool is_named = false;
    for (int i = 0; i < tree->size[node]; i++) {
        int below = tree->order[tree->place[node] + i];
        sn_vec3 offset = sn_v3_sub(b->pose[below].position, b->pose[from].position);
        furthest = fmax(furthest, way * offset.z + RISE_WEIGHT * (way > 0 ? offset.y : fabs(offset.y)));
        const sn_name_hint *hint = &b->survey->bones[below].hint;
        is_named |= way > 0 ? hint->parts == SN_PART_HEAD : hint->is_tail;
    }
    double aside = fabs(b->pose[node].position.x - b->midline);
    return (furthest - ASIDE_COST * aside) / b->leg + NAME_BONUS * is_named;
}

static int best_branch(const body *b, int from, int way, double least) {
    const sn_hierarchy *tree = &b->survey->tree;
    int best = SN_NONE;
    for (int child = tree->first_child[from]; child != SN_NONE; child = tree->next_sibling[child]) {
        double score = is_free(b, child) ? branch_score(b, from, child, way) : 0;
        if (!(score > least)) continue;
        least = score;
        best = child;
    }
    return best;
}

static int longest_branch(const body *b, int from) {
    const sn_bone_facts *bones = b->survey->bones;
    int best = SN_NONE;
    for (int child = b->survey->tree.first_child[from]; child != SN_NONE; child = b->survey->tree.next_sibling[child])
        if (is_free(b, child) &&
            (best == SN_NONE || bones[child].length + bones[child].reach > bones[best].length + bones[best].reach))
            best = child;
    return best;
}

static int branch_count(const body *b, int from, double shortest) {
    int count = 0;
    for (int child = b->survey->tree.first_child[from]; child != SN_NONE; child = b->survey->tree.next_sibling[child])
        count += is_free(b, child) && b->survey->bones[child].reach >= shortest * b->leg;
    return count;
}

static bool is_marker(const body *b, int node) {
    const sn_bone_facts *bone = &b->survey->bones[node];
    return b->survey->tree.size[node] == 1 && (bone->hint.is_end || (b->survey->bind && !bone->is_active));
}

/* The joint of that name; or else the first from which jaw, ears or eyes branch, or the last that is no marker. */
static int find_head(const body *b, int chest) {
    const sn_hierarchy *tree = &b->survey->tree;
    int head = best_branch(b, chest, 1, 0);
    if (head == SN_NONE) return SN_NONE;
    for (int i = 0; i < tree->size[head]; i++) {
        int node = tree->order[tree->place[head] + i];
        if (b->survey->bones[node].hint.parts == SN_PART_HEAD && is_free(b, node)) return node;
    }
    while (branch_count(b, head, 0) == 1 && !is_marker(b, longest_branch(b, head)))
        head = longest_branch(b, head);
    return head;
}

/* On two legs, the chest is where the wings or arms part from the neck. */
static int find_wing_root(const body *b, int hips) {
    for (int node = best_branch(b, hips, 1, 0); node != SN_NONE; node = longest_branch(b, node))
        if (branch_count(b, node, 0) > 1) return branch_count(b, node, SHORTEST_WING) > 1 ? node : hips;
    return hips;
}

static sn_int_list find_tail(const body *b, const sn_joint_map *map, int head) {
    const sn_hierarchy *tree = &b->survey->tree;
    int base = SN_NONE;
    for (int from = sn_limbs_fork(tree, map->legs); base == SN_NONE && from != tree->parent[map->hips];
         from = tree->parent[from])
        base = best_branch(b, from, -1, SHORTEST_TAIL);
    sn_int_list tail = {0};
    if (base == SN_NONE || (head != SN_NONE && sn_hierarchy_contains(tree, base, head))) return tail;
    for (int node = base; node != SN_NONE && !is_marker(b, node); node = longest_branch(b, node))
        SN_PUSH(b->survey->arena, tail, node);
    return tail;
}

void sn_find_animal_trunk(const sn_survey *survey, const sn_trs *standing, sn_joint_map *map) {
    body b = {.survey = survey,
              .pose = standing,
              .leads_to_leg = SN_ARRAY(survey->arena, bool, survey->tree.count),
              .leg = sn_limb_length(standing, map->legs),
              .midline = sn_limbs_centre(standing, map->legs).x};
    sn_leg_list legs = sn_joint_map_legs(survey->arena, map);
    for (int i = 0; i < legs.count; i++)
        for (int node = legs.items[i].joints.end; node != SN_NONE; node = survey->tree.parent[node])
            b.leads_to_leg[node] = true;

    int chest = sn_has_both_arms(map) ? sn_limbs_fork(&survey->tree, map->arms) : find_wing_root(&b, map->hips);
    map->head = find_head(&b, chest);
    /* Front legs may hang from a bone of their own, beside the neck. */
    if (map->head == SN_NONE && chest != map->hips) {
        map->head = find_head(&b, survey->tree.parent[chest]);
        if (map->head != SN_NONE) chest = survey->tree.parent[chest];
    }
    map->spine = sn_survey_path(survey, map->hips, chest);
    if (map->head != SN_NONE) map->neck = sn_survey_path(survey, chest, survey->tree.parent[map->head]);
    map->tail = find_tail(&b, map, map->head);
}
