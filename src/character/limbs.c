/* Picks the legs and the arms among the mirrored chains. Scores are rough log-likelihoods: they add up, and no one
 * piece of evidence decides alone. */
#include "character/anatomy.h"
#include "character/twins.h"

enum { SHORTLIST = 24, POSES_JUDGED = 4, FEWEST_FINGERS = 2 };

static const double SIZE_WEIGHT = 3;      /* for each factor of e in length: limbs are the longest mirrored chains */
static const double TYPICAL_RATIO = 1.07; /* of the upper bone to the lower */
static const double RATIO_SPREAD = 0.25;  /* of its logarithm */
static const double BEND_SPREAD = 40 * SN_RADIANS, MOST_BEND_COST = 1.5;
static const double BETWEEN_COST = 1;    /* each joint that would have to be a twist joint */
static const double DETOUR_COST = 20;    /* such joints lie on the bone */
static const double MISMATCH_COST = 8;   /* left and right are alike */
static const double STRETCH_COST = 15;   /* bones keep their length */
static const double FAR_HIPS_COST = 1.5; /* the joint that carries arms and legs is near the legs */
static const double LEFTOVER_COST = 2, TYPICAL_LEFTOVER = 0.4; /* a limb ends in no more than a hand or a foot */
static const double CROWDING_COST = 4; /* collars and pelvis bones start on the midline; limbs do not */
static const double FINGERS_BONUS = 2.5;
static const double ACTIVE_BONUS = 1, JOINT_BONUS = 0.5;
static const double NAME_BONUS = 1.2, WRONG_NAME_COST = 1.5;
static const double ARMS_BONUS = 8;     /* a body with arms, over one without */
static const double ORDER_BONUS = 2;    /* legs branch off nearer the root than arms */
static const double HEIGHT_BONUS = 1;   /* of two pairs of arms, the upper is the body's own */
static const double HIGHEST_ARMS = 0.7; /* above the legs, in their lengths; what is higher gains no more */
static const double WORST_LEGS = -6;
static const double AS_GOOD = 0.5; /* of another pair of legs */

typedef struct limb_kind {
    sn_part parts[3];
    double least_separation; /* between the two upper joints, in limb lengths */
    double lead_in_cost;     /* a limb starts near the trunk, though an arm has a collar bone before it */
    double spread_cost;      /* legs do not point away from each other, as arms do in a T-pose */
    bool has_fingers;
} limb_kind;

static const limb_kind LEG = {{SN_PART_THIGH, SN_PART_SHIN, SN_PART_FOOT}, 0.15, 2, 3, false};
static const limb_kind ARM = {{SN_PART_UPPER_ARM, SN_PART_FOREARM, SN_PART_HAND}, 0.35, 0.75, 0, true};

typedef struct candidate {
    const sn_twin_limbs *twins;
    double fit;  /* how much it looks like the kind of limb */
    double rank; /* with its size */
} candidate;

typedef struct shortlist {
    candidate items[SHORTLIST];
    int count;
} shortlist;

static double square(double value) {
    return value * value;
}

static double bone_cost(const sn_survey *survey, int from, int to) {
    double cost = 0, way = 0, length = sn_pose_distance(sn_survey_shape(survey), from, to);
    for (int node = to; node != from; node = survey->tree.parent[node]) {
        way += survey->bones[node].length;
        if (node != to && !survey->bones[node].hint.is_twist) cost += BETWEEN_COST;
    }
    double stretch = 0;
    for (int i = 1; i < POSES_JUDGED; i++) {
        const sn_trs *pose = sn_poses_frame(&survey->shapes, i * survey->shapes.frames.count / POSES_JUDGED);
        stretch = fmax(stretch, fabs(sn_pose_distance(pose, from, to) / length - 1));
    }
    return cost + DETOUR_COST * (way / length - 1) + STRETCH_COST * stretch;
}

static double bend_cost(const sn_survey *survey, const int joints[3]) {
    const sn_trs *poses[] = {sn_survey_shape(survey), survey->rest, survey->zero};
    double straightest = -1;
    for (int i = 0; i < SN_COUNT(poses); i++)
        straightest = fmax(straightest, sn_v3_dot(sn_pose_direction(poses[i], joints[0], joints[1]),
                                                  sn_pose_direction(poses[i], joints[1], joints[2])));
    return fmin(square(sn_acos(fmin(straightest, 1)) / BEND_SPREAD), MOST_BEND_COST);
}

static double mismatch_cost(const sn_survey *survey, const sn_twin_limbs *twins) {
    const sn_trs *pose = sn_survey_shape(survey);
    const int *one = twins->joints[0], *other = twins->joints[1];
    double mismatch = 0;
    for (int i = 0; i < 2; i++)
        mismatch += fabs(sn_pose_distance(pose, one[i], one[i + 1]) - sn_pose_distance(pose, other[i], other[i + 1]));
    return MISMATCH_COST * mismatch / twins->length +
           fabs(sn_log((double)survey->tree.size[one[0]] / survey->tree.size[other[0]]));
}

/* What arms and legs have in common. */
static double shape_fit(const sn_survey *survey, const sn_twin_limbs *twins) {
    const sn_trs *pose = sn_survey_shape(survey);
    const int *joints = twins->joints[0];
    double ratio = sn_pose_distance(pose, joints[0], joints[1]) / sn_pose_distance(pose, joints[1], joints[2]);

    double leftover = fmin(survey->bones[joints[2]].reach, survey->bones[twins->joints[1][2]].reach) / twins->length;
    bool is_joint = survey->scene->nodes.items[joints[0]].kind == SN_NODE_JOINT;
    return JOINT_BONUS * is_joint +
           ACTIVE_BONUS * (survey->bones[joints[0]].leads_to_active + survey->bones[joints[1]].leads_to_active - 1) -
           square(sn_log(ratio / TYPICAL_RATIO) / RATIO_SPREAD) / 2 - bend_cost(survey, joints) -
           mismatch_cost(survey, twins) - bone_cost(survey, joints[0], joints[1]) -
           bone_cost(survey, joints[1], joints[2]) - LEFTOVER_COST * sn_clamp(leftover - TYPICAL_LEFTOVER, 0, 1);
}

static double name_fit(const sn_name_hint *hint, sn_part part) {
    if (hint->is_helper || hint->is_twist || hint->is_end) return -WRONG_NAME_COST;
    if (!hint->parts) return 0;
    return hint->parts & part ? NAME_BONUS : -WRONG_NAME_COST;
}

/* Fingers are short chains; a forearm's children, which are a hand and twist joints, are one chain at most. */
static bool branches_into_fingers(const sn_survey *survey, int node, double limb_length) {
    int chains = 0;
    for (int child = survey->tree.first_child[node]; child != SN_NONE; child = survey->tree.next_sibling[child]) {
        int next = survey->tree.first_child[child];
        chains += next != SN_NONE && survey->scene->nodes.items[next].kind != SN_NODE_TIP &&
                  survey->bones[child].length < limb_length / 2;
    }
    return chains >= FEWEST_FINGERS;
}

static double kind_fit(const sn_survey *survey, const sn_twin_limbs *twins, const limb_kind *kind) {
    const sn_trs *pose = sn_survey_shape(survey);
    const int *one = twins->joints[0], *other = twins->joints[1];
    double separation = sn_pose_distance(pose, one[0], other[0]) / twins->length;
    double spread =
        fmax(-sn_v3_dot(sn_pose_direction(pose, one[0], one[2]), sn_pose_direction(pose, other[0], other[2])), 0);
    double lead_in = 0;
    for (int node = one[0]; node != twins->branch; node = survey->tree.parent[node])
        lead_in += survey->bones[node].length / twins->length;
    double fit = -CROWDING_COST * fmax(1 - separation / kind->least_separation, 0) - kind->lead_in_cost * lead_in -
                 kind->spread_cost * spread;
    for (int twin = 0; twin < 2; twin++)
        for (int i = 0; i < 3; i++)
            fit += name_fit(&survey->bones[twins->joints[twin][i]].hint, kind->parts[i]) / 2;
    if (kind->has_fingers && branches_into_fingers(survey, one[2], twins->length)) fit += FINGERS_BONUS;
    return fit;
}

static void consider(shortlist *list, const sn_twin_limbs *twins, double fit) {
    candidate entry = {.twins = twins, .fit = fit, .rank = fit + SIZE_WEIGHT * sn_log(twins->length)};
    int at = list->count;
    for (; at > 0 && list->items[at - 1].rank < entry.rank; at--)
        if (at < SHORTLIST) list->items[at] = list->items[at - 1];
    if (at < SHORTLIST) list->items[at] = entry;
    list->count = SN_MIN(list->count + 1, SHORTLIST);
}

static bool overlap(const sn_hierarchy *tree, const sn_twin_limbs *a, const sn_twin_limbs *b) {
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < 2; k++)
            if (sn_hierarchy_contains(tree, a->joints[i][0], b->joints[k][0]) ||
                sn_hierarchy_contains(tree, b->joints[k][0], a->joints[i][0]))
                return true;
    return false;
}

/* What these arms add to a body with these legs; not above 0 if they cannot be its arms. `size` is a length that is the
 * same for all candidates. */
static double arms_score(const sn_survey *survey, const sn_twin_limbs *legs, const candidate *arms, double size) {
    const sn_hierarchy *tree = &survey->tree;
    int hips = sn_hierarchy_common_ancestor(tree, legs->branch, arms->twins->branch);
    if (hips == SN_NONE || overlap(tree, legs, arms->twins)) return 0;
    const sn_trs *pose = sn_survey_shape(survey);
    sn_vec3 pelvis = sn_pose_midpoint(pose, legs->joints[0][0], legs->joints[1][0]);
    double trunk = sn_v3_distance(pelvis, sn_pose_midpoint(pose, arms->twins->joints[0][0], arms->twins->joints[1][0]));
    if (trunk < legs->length / 4 || trunk > legs->length * 4) return 0;
    int deeper = tree->depth[arms->twins->branch] - tree->depth[legs->branch];
    return ARMS_BONUS + arms->rank - SIZE_WEIGHT * sn_log(size) + ORDER_BONUS * sn_clamp(deeper, -1, 1) +
           HEIGHT_BONUS * fmin(trunk / size, HIGHEST_ARMS) -
           FAR_HIPS_COST * sn_v3_distance(pelvis, pose[hips].position) / size;
}

static void assign(sn_limb pair[2], const sn_twin_limbs *twins) {
    for (int twin = 0; twin < 2; twin++) {
        pair[twin].upper = twins->joints[twin][0];
        pair[twin].middle = twins->joints[twin][1];
        pair[twin].end = twins->joints[twin][2];
    }
}

static void swap_sides(sn_limb pair[2]) {
    sn_limb left = pair[SN_LEFT];
    pair[SN_LEFT] = pair[SN_RIGHT];
    pair[SN_RIGHT] = left;
}

/* Positive if the legs are on the sides that the map has them on: knees and toes point forward. */
static double side_evidence(const sn_survey *survey, const sn_limb legs[2]) {
    static const double NAME_WEIGHT = 0.2, REST_WEIGHT = 0.15, CONVENTION_WEIGHT = 0.05;
    double body = 0;
    for (int side = 0; side < 2; side++) {
        const sn_limb *leg = &legs[side];
        int tip = sn_find_foot_tip(survey, leg);
        if (tip != SN_NONE) {
            sn_vec3 hinge = sn_v3_cross(sn_pose_direction(survey->rest, leg->end, tip),
                                        sn_pose_direction(survey->rest, leg->middle, leg->end));
            body += REST_WEIGHT * sn_v3_dot(hinge, sn_limbs_leftward(survey->rest, legs));
        }
        for (int frame = 0; frame < survey->shapes.frames.count; frame++) {
            const sn_trs *pose = sn_poses_frame(&survey->shapes, frame);
            sn_vec3 shin = sn_pose_direction(pose, leg->middle, leg->end);
            sn_vec3 hinge = sn_v3_cross(sn_pose_direction(pose, leg->upper, leg->middle), shin);
            if (tip != SN_NONE) hinge = sn_v3_add(hinge, sn_v3_cross(sn_pose_direction(pose, leg->end, tip), shin));
            body += sn_v3_dot(hinge, sn_limbs_leftward(pose, legs)) / (2 * survey->shapes.frames.count);
        }
    }
    int named = survey->bones[legs[SN_LEFT].upper].hint.side - survey->bones[legs[SN_RIGHT].upper].hint.side;
    return body + NAME_WEIGHT * named + CONVENTION_WEIGHT * sn_limbs_leftward(survey->rest, legs).x;
}

static void tell_sides(const sn_survey *survey, sn_joint_map *map) {
    if (side_evidence(survey, map->legs) < 0) swap_sides(map->legs);
    if (!sn_has_both_arms(map)) return;
    /* The rest pose counts for more than the whole motion, which may be wrung out of shape. */
    double agreement = 2 * sn_sides_agreement(survey->rest, map);
    for (int frame = 0; frame < survey->shapes.frames.count; frame++)
        agreement += sn_sides_agreement(sn_poses_frame(&survey->shapes, frame), map) / survey->shapes.frames.count;
    if (agreement < 0) swap_sides(map->arms);
}

static int rival_of(const sn_survey *survey, const shortlist *legs, const candidate *best, const sn_twin_limbs *arms) {
    int body =
        arms ? sn_hierarchy_common_ancestor(&survey->tree, best->twins->branch, arms->branch) : best->twins->branch;
    for (int i = 0; i < legs->count; i++) {
        int branch = legs->items[i].twins->branch;
        if (legs->items[i].fit > best->fit - AS_GOOD && !sn_hierarchy_contains(&survey->tree, body, branch) &&
            !sn_hierarchy_contains(&survey->tree, branch, body))
            return branch;
    }
    return SN_NONE;
}

sn_limb_search sn_find_limbs(const sn_survey *survey, int within, sn_joint_map *map) {
    sn_twin_list all = sn_find_twin_limbs(survey, within);
    shortlist legs = {.count = 0}, arms = {.count = 0};
    for (int i = 0; i < all.count; i++) {
        const sn_twin_limbs *twins = &all.items[i];
        double shape = shape_fit(survey, twins), as_legs = shape + kind_fit(survey, twins, &LEG);
        if (as_legs > WORST_LEGS) consider(&legs, twins, as_legs);
        consider(&arms, twins, shape + kind_fit(survey, twins, &ARM));
    }
    if (legs.count == 0) return (sn_limb_search){.found = false, .rival = SN_NONE};

    const candidate *best_legs = &legs.items[0];
    const sn_twin_limbs *best_arms = NULL;
    double best = best_legs->rank, size = best_legs->twins->length;
    for (int i = 0; i < legs.count; i++) {
        for (int k = 0; k < arms.count; k++) {
            double score = legs.items[i].rank + arms_score(survey, legs.items[i].twins, &arms.items[k], size);
            if (!(score > best)) continue;
            best = score;
            best_legs = &legs.items[i];
            best_arms = arms.items[k].twins;
        }
    }
    assign(map->legs, best_legs->twins);
    if (best_arms) assign(map->arms, best_arms);
    tell_sides(survey, map);
    return (sn_limb_search){.found = true, .rival = rival_of(survey, &legs, best_legs, best_arms)};
}
