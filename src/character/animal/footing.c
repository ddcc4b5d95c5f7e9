#include "character/animal/footing.h"

#include "character/character.h"

enum { FEWEST_JOINTS = 3, MOST_CHAINS = 64 };

/* These are shares of the body's height, which is that of its hips or, if they are higher, its knees. */
static const double NEAR_THE_FLOOR = 0.3, SHORTEST_LEG = 0.45, OFF_THE_FLOOR = 0.15, PLANTED_SPREAD = 0.04;
static const double SOME_DROP = 0.3;    /* of the greatest: less does not show where the floor is */
static const double FLATTEST_LEG = 0.2; /* its height over its length */
static const double MOST_UNLIKE = 0.25; /* the logarithm of one leg's length over its twin's */
static const double UNPAIRED_COST = 0.4, OTHER_PARENT_COST = 0.25, SIDE_NAME_WEIGHT = 0.3, CONVENTION_WEIGHT = 0.02;

typedef struct chain {
    sn_int_list joints;
    double length;
    int twin;
} chain;

typedef struct search {
    const sn_survey *survey;
    sn_vec3 *points;
    bool *is_body, *in_chain;
    int body;
    double floor, height;
    chain chains[MOST_CHAINS];
    int count;
} search;

typedef struct plane {
    sn_vec3 point, normal;
} plane;

static void mark_body(search *s, int within) {
    const sn_hierarchy *tree = &s->survey->tree;
    for (int i = 0; i < tree->count; i++) {
        int node = tree->order[i], parent = tree->parent[node];
        const sn_bone_facts *bone = &s->survey->bones[node];
        bool is_used = !s->survey->bind || bone->leads_to_active || (parent != SN_NONE && s->is_body[parent]);
        s->is_body[node] = bone->is_bone && !bone->hint.is_helper && is_used &&
                           (within == SN_NONE || sn_hierarchy_contains(tree, within, node));
    }
}

/* With an `anchor`, its travel and its turns about the vertical are taken out. Heights never depend on it. */
static void average_points(search *s, const sn_poses *poses, sn_vec3 up, int anchor) {
    sn_quat stand = sn_q_between(up, sn_v3(0, 1, 0));
    for (int node = 0; node < poses->node_count; node++)
        s->points[node] = sn_v3(0, 0, 0);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        sn_vec3 origin = sn_v3(0, 0, 0);
        sn_quat turn = stand;
        if (anchor != SN_NONE) {
            sn_quat turned = sn_q_mul(pose[anchor].rotation, sn_q_inverse(poses->world[anchor].rotation));
            turn = sn_q_mul(stand, sn_q_axis_angle(up, -sn_q_twist_angle(turned, up)));
            origin = sn_v3_reject(pose[anchor].position, up);
        }
        for (int node = 0; node < poses->node_count; node++)
            s->points[node] = sn_v3_add_scaled(
                s->points[node], sn_q_rotate(turn, sn_v3_sub(pose[node].position, origin)), 1.0 / poses->frames.count);
    }
}

/* The floor is at the lowest joint that hangs well below an ancestor, which leaves out roots and IK goals. */
static bool find_floor(search *s) {
    const sn_hierarchy *tree = &s->survey->tree;
    double *drops = SN_ARRAY(s->survey->arena, double, tree->count), greatest = 0;
    for (int i = 0; i < tree->count; i++) {
        int node = tree->order[i], parent = tree->parent[node];
        if (!s->is_body[node] || parent == SN_NONE || !s->is_body[parent]) continue;
        drops[node] = fmax(drops[parent] + s->points[parent].y - s->points[node].y, 0);
        greatest = fmax(greatest, drops[node]);
    }
    int lowest = SN_NONE;
    for (int node = 0; node < tree->count; node++)
        if (drops[node] > SOME_DROP * greatest && (lowest == SN_NONE || s->points[node].y < s->points[lowest].y))
            lowest = node;
    if (lowest == SN_NONE) return false;
    s->floor = s->points[lowest].y;
    s->height = drops[lowest];
    s->body = lowest;
    for (int node = lowest; node != SN_NONE && s->is_body[node]; node = tree->parent[node])
        if (s->points[node].y > s->floor + OFF_THE_FLOOR * s->height) s->body = node;
    return true;
}

/* The way from a node down to the lowest joint under it. */
typedef struct descent {
    int lowest, joints;
    double top;
    int limbs; /* children that come down to the floor from high up */
    bool is_limb, forks;
} descent;

static const descent *find_descents(const search *s) {
    const sn_hierarchy *tree = &s->survey->tree;
    descent *ways = SN_ARRAY(s->survey->arena, descent, tree->count);
    for (int i = tree->size[s->body] - 1; i >= 0; i--) {
        int node = tree->order[tree->place[s->body] + i];
        descent *way = &ways[node];
        *way = (descent){.lowest = node, .joints = 1, .top = s->points[node].y};
        for (int child = tree->first_child[node]; child != SN_NONE; child = tree->next_sibling[child]) {
            if (!s->is_body[child]) continue;
            way->limbs += ways[child].is_limb;
            way->forks |= ways[child].forks || way->limbs > 1;
            if (!(s->points[ways[child].lowest].y < s->points[way->lowest].y)) continue;
            way->lowest = ways[child].lowest;
            way->joints = ways[child].joints + 1;
            way->top = fmax(ways[child].top, s->points[node].y);
        }
        bool comes_down = s->points[way->lowest].y < s->floor + NEAR_THE_FLOOR * s->height &&
                          way->top > s->floor + SHORTEST_LEG * s->height;
        way->is_limb =
            comes_down && way->joints >= FEWEST_JOINTS && (!s->survey->bind || s->survey->bones[node].leads_to_active);
    }
    return ways;
}

static void find_chains(search *s) {
    const sn_hierarchy *tree = &s->survey->tree;
    const descent *ways = find_descents(s);
    for (int i = 1; i < tree->size[s->body] && s->count < MOST_CHAINS; i++) {
        int node = tree->order[tree->place[s->body] + i], parent = tree->parent[node];
        if (!s->is_body[node] || !ways[node].is_limb || ways[node].forks || ways[parent].limbs < 2) continue;
        chain found = {.joints = sn_survey_path(s->survey, parent, ways[node].lowest)};
        for (int k = 1; k < found.joints.count; k++)
            found.length += s->survey->bones[found.joints.items[k]].length;
        if (!(found.length > 0 && ways[node].top - s->floor > FLATTEST_LEG * found.length)) continue;
        s->chains[s->count++] = found;
        for (int k = 0; k < tree->size[node]; k++)
            s->in_chain[tree->order[tree->place[node] + k]] = true;
    }
}

/* The top of a leg moves least with the gait. Its first joint alone may lie on the midline. */
static sn_vec3 top_of(const search *s, const chain *leg) {
    return sn_v3_lerp(s->points[leg->joints.items[0]], s->points[leg->joints.items[1]], 0.5);
}

static double offset_from(const plane *mirror, sn_vec3 point) {
    return sn_v3_dot(sn_v3_sub(point, mirror->point), mirror->normal);
}

static int named_side(const search *s, const chain *leg) {
    return s->survey->bones[leg->joints.items[1]].hint.side;
}

/* The lowest joint may be another one on each side, so twins are compared by all that hangs from them. */
static double unlikeness(const search *s, const chain *a, const chain *b) {
    return fabs(sn_log(s->survey->bones[a->joints.items[0]].reach / s->survey->bones[b->joints.items[0]].reach));
}

static double twin_cost(const search *s, const plane *mirror, const chain *a, const chain *b) {
    sn_vec3 image = sn_v3_add_scaled(top_of(s, a), mirror->normal, -2 * offset_from(mirror, top_of(s, a)));
    double cost = sn_v3_distance(image, top_of(s, b)) / a->length;
    if (a == b) return cost + UNPAIRED_COST;
    if (!(unlikeness(s, a, b) < MOST_UNLIKE)) return INFINITY;
    const int *parents = s->survey->tree.parent;
    return cost + unlikeness(s, a, b) + SIDE_NAME_WEIGHT * named_side(s, a) * named_side(s, b) +
           OTHER_PARENT_COST * (parents[a->joints.items[0]] != parents[b->joints.items[0]]);
}

/* Gives each chain its nearest mirror image, which may be itself, and returns how badly they all fit. */
static double match_across(search *s, const plane *mirror) {
    double sum = 0;
    for (int i = 0; i < s->count; i++) {
        double least = INFINITY;
        s->chains[i].twin = i;
        for (int k = 0; k < s->count; k++) {
            double cost = twin_cost(s, mirror, &s->chains[i], &s->chains[k]);
            if (!(cost < least)) continue;
            least = cost;
            s->chains[i].twin = k;
        }
        sum += least;
    }
    return sum / s->count;
}

static bool is_trunk(const search *s, int node) {
    return s->is_body[node] && !s->in_chain[node] && sn_hierarchy_contains(&s->survey->tree, s->body, node);
}

/* Legs alone may be as alike from front to back as from side to side. The head and the tail lie in the midplane. */
static plane find_midplane(search *s) {
    enum { MOST_WITNESSES = 64 };
    sn_int_list trunk = {0};
    for (int node = 0; node < s->survey->tree.count; node++)
        if (is_trunk(s, node)) SN_PUSH(s->survey->arena, trunk, node);
    int stride = trunk.count / MOST_WITNESSES + 1;
    plane best = {.normal = sn_v3(1, 0, 0)};
    double least = INFINITY;
    for (int i = 0; i < s->count; i++) {
        for (int k = i + 1; k < s->count; k++) {
            sn_vec3 a = top_of(s, &s->chains[i]), b = top_of(s, &s->chains[k]);
            plane mirror = {sn_v3_lerp(a, b, 0.5), sn_v3_unit(sn_v3(a.x - b.x, 0, a.z - b.z))};
            if (sn_v3_is_zero(mirror.normal)) continue;
            double cost = match_across(s, &mirror) - CONVENTION_WEIGHT * fabs(mirror.normal.x);
            for (int n = 0; n < trunk.count; n += stride)
                cost += fabs(offset_from(&mirror, s->points[trunk.items[n]])) / s->height * stride / trunk.count;
            if (!(cost < least)) continue;
            least = cost;
            best = mirror;
        }
    }
    return best;
}

static void turn_points(search *s, sn_vec3 origin, sn_vec3 left) {
    sn_vec3 forward = sn_v3_cross(left, sn_v3(0, 1, 0));
    for (int node = 0; node < s->survey->tree.count; node++) {
        sn_vec3 offset = sn_v3_sub(s->points[node], origin);
        s->points[node] = sn_v3(sn_v3_dot(offset, left), s->points[node].y, sn_v3_dot(offset, forward));
    }
}

/* Positive if the front is towards +Z: toes point that way, and front legs lie further from the root. */
static double legs_evidence(const search *s) {
    static const double TOE_WEIGHT = 1.5, ORDER_WEIGHT = 1.5;
    double evidence = 0;
    const int *rear = NULL, *front = NULL;
    for (int i = 0; i < s->count; i++) {
        const chain *leg = &s->chains[i];
        const int *first = leg->joints.items, *tip = SN_LAST(leg->joints);
        if (leg->twin == i) continue;
        evidence += (TOE_WEIGHT * sn_v3_direction(s->points[tip[-1]], s->points[*tip]).z +
                     named_side(s, leg) * copysign(1, top_of(s, leg).x)) /
                    s->count;
        if (!rear || s->points[*first].z < s->points[*rear].z) rear = first;
        if (!front || s->points[*first].z > s->points[*front].z) front = first;
    }
    if (!front || !rear) return evidence;
    return evidence + ORDER_WEIGHT * sn_clamp(s->survey->tree.depth[*front] - s->survey->tree.depth[*rear], -1, 1);
}

/* Likewise: a head is mostly carried higher than a tail, and has more on it. */
static double ends_evidence(const search *s) {
    static const double NAME_WEIGHT = 3, MOST_FOR_HEIGHT = 0.5, BRANCH_WEIGHT = 0.5;
    double named = 0, branches = 0, middle = 0;
    for (int i = 0; i < s->count; i++)
        middle += top_of(s, &s->chains[i]).z / s->count;
    sn_vec3 back = s->points[s->body], front = back;
    for (int node = 0; node < s->survey->tree.count; node++) {
        if (!is_trunk(s, node)) continue;
        sn_vec3 point = s->points[node];
        const sn_name_hint *hint = &s->survey->bones[node].hint;
        named += copysign(1, point.z - middle) * ((hint->parts == SN_PART_HEAD) - hint->is_tail);
        branches += copysign(1, point.z - middle) * (s->survey->tree.size[node] == 1);
        if (point.z < back.z) back = point;
        if (point.z > front.z) front = point;
    }
    return NAME_WEIGHT * sn_clamp(named, -1, 1) + BRANCH_WEIGHT * sn_clamp(branches, -1, 1) +
           sn_clamp((front.y - back.y) / s->height, -MOST_FOR_HEIGHT, MOST_FOR_HEIGHT);
}

static void face_forward(search *s, const plane *mirror) {
    static const double FACING_Z_WEIGHT = 0.3;
    turn_points(s, mirror->point, mirror->normal);
    if (legs_evidence(s) + ends_evidence(s) + FACING_Z_WEIGHT * mirror->normal.x < 0)
        turn_points(s, sn_v3(0, 0, 0), sn_v3(-1, 0, 0));
}

/* A paw spends much of a gallop folded up, so a leg's heights are taken from the moments when it is down. */
static void take_planted_heights(search *s, const sn_poses *poses, sn_vec3 up, const chain *leg) {
    int foot = SN_LAST(leg->joints)[-1];
    double lowest = INFINITY;
    for (int frame = 0; frame < poses->frames.count; frame++)
        lowest = fmin(lowest, sn_v3_dot(sn_poses_frame(poses, frame)[foot].position, up));
    for (const int *joint = leg->joints.items; joint <= SN_LAST(leg->joints); joint++) {
        double sum = 0, total = 0;
        for (int frame = 0; frame < poses->frames.count; frame++) {
            const sn_trs *pose = sn_poses_frame(poses, frame);
            double weight = sn_exp((lowest - sn_v3_dot(pose[foot].position, up)) / (PLANTED_SPREAD * s->height));
            sum += weight * sn_v3_dot(pose[*joint].position, up);
            total += weight;
        }
        s->points[*joint].y = sum / total;
    }
}

/* Splayed legs may all start at one place along the body, so their feet count too. */
static double place_along(const sn_vec3 *points, const sn_chain_pair *pair) {
    const sn_int_list *joints = &pair->sides[SN_LEFT];
    return points[joints->items[1]].z + points[*SN_LAST(*joints)].z;
}

static void add_pair(const search *s, const chain *left, const chain *right, sn_footing *footing) {
    sn_chain_pair pair = {{left->joints, right->joints}};
    SN_PUSH(s->survey->arena, footing->pairs, pair);
    sn_chain_pair *at = SN_LAST(footing->pairs);
    for (; at > footing->pairs.items && place_along(s->points, at - 1) > place_along(s->points, &pair); at--)
        *at = at[-1];
    *at = pair;
    /* An end marker may poke through the floor, but no foot hangs above it. */
    footing->ground =
        fmax(footing->ground, fmin(s->points[*SN_LAST(left->joints)].y, s->points[*SN_LAST(right->joints)].y));
}

sn_footing sn_find_footing(const sn_survey *survey, const sn_poses *poses, sn_vec3 up, int within) {
    int count = survey->tree.count;
    search s = {.survey = survey,
                .points = SN_ARRAY_UNSET(survey->arena, sn_vec3, count),
                .is_body = SN_ARRAY(survey->arena, bool, count),
                .in_chain = SN_ARRAY(survey->arena, bool, count)};
    sn_footing footing = {.points = s.points, .body = SN_NONE, .ground = -INFINITY};
    mark_body(&s, within);
    average_points(&s, poses, up, SN_NONE);
    if (!find_floor(&s)) return footing;
    find_chains(&s);
    if (s.count < 2) return footing;

    footing.body = s.chains[0].joints.items[0];
    for (int i = 1; i < s.count; i++)
        footing.body = sn_hierarchy_common_ancestor(&survey->tree, footing.body, s.chains[i].joints.items[0]);
    average_points(&s, poses, up, footing.body);
    plane mirror = find_midplane(&s);
    match_across(&s, &mirror);
    face_forward(&s, &mirror);
    for (int i = 0; i < s.count; i++)
        take_planted_heights(&s, poses, up, &s.chains[i]);
    for (int i = 0; i < s.count; i++) {
        const chain *leg = &s.chains[i], *twin = &s.chains[leg->twin];
        if (twin->twin == i && top_of(&s, leg).x > top_of(&s, twin).x) add_pair(&s, leg, twin, &footing);
    }
    return footing;
}
