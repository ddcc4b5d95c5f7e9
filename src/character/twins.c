#include "character/twins.h"

enum {
    LONGEST_CHAIN = 12,  /* joints from the trunk to a wrist or an ankle */
    MOST_BETWEEN = 3,    /* twist joints inside one long bone */
    MOST_CHILDREN = 16,  /* of one joint; those that reach furthest count */
    MOST_VISITS = 20000, /* far past any body; it bounds the search through hair and cloth */
};

static const double LENGTH_TOLERANCE = 0.3; /* between a bone and its twin */
static const double REACH_TOLERANCE = 0.05; /* lets bones of next to no length match */
static const double MOST_UNEVEN = 2.5;      /* one long bone over the other */

typedef struct search {
    const sn_survey *survey;
    int branch;
    int chains[2][LONGEST_CHAIN];
    int visits;
    sn_twin_list found;
} search;

typedef struct children {
    int nodes[MOST_CHILDREN];
    int count;
} children;

static double extent(const sn_survey *survey, int node) {
    return survey->bones[node].length + survey->bones[node].reach;
}

static children main_children(const sn_survey *survey, int parent) {
    children found = {.count = 0};
    for (int child = survey->tree.first_child[parent]; child != SN_NONE; child = survey->tree.next_sibling[child]) {
        if (!survey->bones[child].is_bone) continue;
        int at = found.count;
        for (; at > 0 && extent(survey, found.nodes[at - 1]) < extent(survey, child); at--)
            if (at < MOST_CHILDREN) found.nodes[at] = found.nodes[at - 1];
        if (at < MOST_CHILDREN) found.nodes[at] = child;
        found.count = SN_MIN(found.count + 1, MOST_CHILDREN);
    }
    return found;
}

static bool are_alike(const sn_bone_facts *a, const sn_bone_facts *b) {
    return fabs(a->length - b->length) <=
           LENGTH_TOLERANCE * fmax(a->length, b->length) + REACH_TOLERANCE * fmin(a->reach, b->reach);
}

static void add_limbs_ending_at(search *s, int end) {
    const sn_trs *pose = sn_survey_shape(s->survey);
    const int *one = s->chains[0], *other = s->chains[1];
    for (int middle = SN_MAX(end - 1 - MOST_BETWEEN, 1); middle < end; middle++) {
        double lower_length = sn_pose_distance(pose, one[middle], one[end]);
        for (int upper = SN_MAX(middle - 1 - MOST_BETWEEN, 0); upper < middle; upper++) {
            double upper_length = sn_pose_distance(pose, one[upper], one[middle]);
            if (!(fmax(upper_length, lower_length) < MOST_UNEVEN * fmin(upper_length, lower_length))) continue;
            sn_twin_limbs twins = {
                .branch = s->branch,
                .joints = {{one[upper], one[middle], one[end]}, {other[upper], other[middle], other[end]}},
                .length = upper_length + lower_length};
            SN_PUSH(s->survey->arena, s->found, twins);
        }
    }
}

static void descend(search *s, int a, int b, int depth) {
    if (!are_alike(&s->survey->bones[a], &s->survey->bones[b]) || ++s->visits > MOST_VISITS) return;
    s->chains[0][depth] = a;
    s->chains[1][depth] = b;
    add_limbs_ending_at(s, depth);
    if (depth + 1 == LONGEST_CHAIN) return;
    children under_a = main_children(s->survey, a), under_b = main_children(s->survey, b);
    for (int i = 0; i < under_a.count; i++)
        for (int k = 0; k < under_b.count; k++)
            descend(s, under_a.nodes[i], under_b.nodes[k], depth + 1);
}

sn_twin_list sn_find_twin_limbs(const sn_survey *survey, int within) {
    const sn_hierarchy *tree = &survey->tree;
    int first = within == SN_NONE ? 0 : tree->place[within],
        count = within == SN_NONE ? tree->count : tree->size[within];
    search s = {.survey = survey};
    /* Branches near the root come first, so the face and the hair cannot use up the visits before the limbs. */
    for (int depth = 0, left = count; left > 0 && s.visits <= MOST_VISITS; depth++) {
        for (int place = first; place < first + count; place++) {
            s.branch = tree->order[place];
            if (tree->depth[s.branch] != depth) continue;
            left--;
            children under = main_children(survey, s.branch);
            for (int i = 0; i < under.count; i++)
                for (int k = i + 1; k < under.count; k++)
                    descend(&s, under.nodes[i], under.nodes[k], 0);
        }
    }
    return s.found;
}
