/* Tells an animal from a humanoid, and divides its legs into their bones. */
#include "base/text.h"
#include "character/animal/animal.h"
#include "character/animal/footing.h"
#include "character/joint_map.h"

static const double UP_SNAP = 35 * SN_RADIANS;
static const double UPRIGHT_TRUNK = 0.7; /* the cosine between a humanoid's legs and its trunk */
static const double STEEPEST_BACK = 0.8; /* the sine of the slope from the rear legs to the front ones */
static const double SHORTEST_TAIL = 0.25, SHORTEST_FOREBODY = 0.3; /* of the hips' height */
static const double HIGHEST_PAW = 0.21;       /* of the leg's height: wrists and fetlocks are lower, and hocks higher */
static const double UNEVEN_TIPS = 0.1;        /* likewise: a tip that lies further below the others is only a marker */
static const double SHORTEST_LONG_BONE = 0.4; /* of the next one */
static const double SPRAWL = 0.6;             /* a foot's way out to the side, over its way down */
static const double ACROSS = 0.7, SLANT = 0.2; /* parts of a bone's direction */
static const double LEAST_BEND = 1 * SN_RADIANS;

typedef struct leg_chain {
    const sn_survey *survey;
    const sn_footing *footing;
    const int *joints;
    int count;
} leg_chain;

static sn_vec3 point_of(const leg_chain *leg, int index) {
    return leg->footing->points[leg->joints[index]];
}

static sn_vec3 bone_from(const leg_chain *leg, int index) {
    return sn_v3_sub(point_of(leg, index + 1), point_of(leg, index));
}

static int find_paw(const leg_chain *leg) {
    double ground = leg->footing->ground, top = ground;
    int highest = 0;
    for (int i = 0; i < leg->count; i++) {
        if (point_of(leg, i).y > top) highest = i;
        top = fmax(top, point_of(leg, i).y);
    }
    ground = fmax(point_of(leg, leg->count - 1).y, ground - UNEVEN_TIPS * (top - ground));
    int paw = SN_MIN(SN_MAX(highest + 1, 2), leg->count - 1);
    while (paw + 1 < leg->count && point_of(leg, paw).y > sn_lerp(ground, top, HIGHEST_PAW))
        paw++;
    return paw;
}

/* Whether a bone belongs to the shoulder or the pelvis. An upper arm slants back, and a thigh forward: `lean` is -1
 * or 1 for those, and a bone before them slants the other way. */
static bool is_girdle(const leg_chain *leg, int index, int lean) {
    unsigned named = leg->survey->bones[leg->joints[index]].hint.parts;
    if (named == SN_PART_COLLAR || named == SN_PART_HIPS) return true;
    if (named == SN_PART_UPPER_ARM || named == SN_PART_THIGH) return false;
    sn_vec3 bone = bone_from(leg, index), next = bone_from(leg, index + 1);
    if (sn_v3_length(bone) < SHORTEST_LONG_BONE * sn_v3_length(next)) return true;
    sn_vec3 whole = sn_v3_sub(point_of(leg, leg->count - 1), point_of(leg, index + 1));
    if (fabs(whole.x) > SPRAWL * fabs(whole.y)) return false;
    return fabs(sn_v3_unit(bone).x) > ACROSS || (lean * sn_v3_unit(bone).z < -SLANT && lean * next.z > 0);
}

static bool is_twist(const leg_chain *leg, int index) {
    return leg->survey->bones[leg->joints[index]].hint.is_twist ||
           sn_v3_angle(bone_from(leg, index - 1), bone_from(leg, index)) < LEAST_BEND;
}

/* The joint between two others that lies furthest from the straight way, or SN_NONE if none bends. */
static int main_bend(const leg_chain *leg, int from, int to) {
    int best = SN_NONE;
    double longest = 0;
    for (int i = from + 1; i < to; i++) {
        double way =
            sn_v3_distance(point_of(leg, from), point_of(leg, i)) + sn_v3_distance(point_of(leg, i), point_of(leg, to));
        if (is_twist(leg, i) || way <= longest) continue;
        longest = way;
        best = i;
    }
    return best;
}

/* Places along a chain, so that twins can be divided alike. */
typedef struct division {
    int upper, middle, hock, paw;
} division;

static division divide(const leg_chain *leg, int lean) {
    division at = {.paw = find_paw(leg), .hock = SN_NONE};
    while (at.paw - at.upper > 2 && is_girdle(leg, at.upper, lean))
        at.upper++;
    at.middle = at.upper + 1;
    while (at.middle < at.paw && is_twist(leg, at.middle))
        at.middle++;
    if (at.middle == at.paw) at.middle = (at.upper + at.paw) / 2;
    at.hock = main_bend(leg, at.middle, at.paw);
    return at;
}

static sn_limb limb_of(const leg_chain *leg, division at) {
    sn_limb limb = sn_limb_empty();
    if (at.upper > 0) limb.collar = leg->joints[at.upper - 1];
    limb.upper = leg->joints[at.upper];
    limb.middle = leg->joints[at.middle];
    if (at.hock != SN_NONE) limb.hock = leg->joints[at.hock];
    limb.end = leg->joints[at.paw];
    limb.toe = sn_find_toe(leg->survey, &limb);
    return limb;
}

static void assign_legs(const sn_survey *survey, const sn_footing *footing, sn_joint_map *map) {
    int count = footing->pairs.count;
    for (int pair = count - 1; pair >= 0; pair--) {
        division at = {0};
        for (int side = 0; side < 2; side++) {
            const sn_int_list *joints = &footing->pairs.items[pair].sides[side];
            leg_chain leg = {survey, footing, joints->items, joints->count};
            if (side == 0 || at.paw >= leg.count) at = divide(&leg, pair == 0 ? 1 : pair == count - 1 ? -1 : 0);
            const char *word = side == SN_LEFT ? "Left" : "Right";
            const char *name = count == 3 ? sn_text_format(survey->arena, "%sMiddle", word)
                                          : sn_text_format(survey->arena, "%sMiddle%d", word, count - 1 - pair);
            if (pair == 0)
                map->legs[side] = limb_of(&leg, at);
            else if (pair == count - 1)
                map->arms[side] = limb_of(&leg, at);
            else
                SN_PUSH(survey->arena, map->more_legs, (sn_named_limb){name, limb_of(&leg, at)});
        }
    }
}

static sn_vec3 centre_of(const sn_footing *footing, const sn_chain_pair *pair) {
    return sn_v3_lerp(footing->points[pair->sides[SN_LEFT].items[0]], footing->points[pair->sides[SN_RIGHT].items[0]],
                      0.5);
}

static bool holds_a_leg(const sn_survey *survey, const sn_footing *footing, int node) {
    for (int pair = 0; pair < footing->pairs.count; pair++)
        for (int side = 0; side < 2; side++)
            if (sn_hierarchy_contains(&survey->tree, node, footing->pairs.items[pair].sides[side].items[0]))
                return true;
    return false;
}

/* Of what leaves the body where the rear legs do: whether something trails behind, and something leads ahead. */
typedef struct outline {
    bool has_tail, has_level_forebody;
} outline;

static outline outline_of(const sn_survey *survey, const sn_footing *footing) {
    const sn_hierarchy *tree = &survey->tree;
    sn_vec3 hips = centre_of(footing, &footing->pairs.items[0]);
    double height = hips.y - footing->ground;
    outline found = {false, false};
    for (int child = tree->first_child[footing->body]; child != SN_NONE; child = tree->next_sibling[child]) {
        if (tree->size[child] < 2 || holds_a_leg(survey, footing, child)) continue;
        sn_vec3 way = sn_v3(0, 0, 0);
        for (int i = 0; i < tree->size[child]; i++) {
            sn_vec3 offset = sn_v3_sub(footing->points[tree->order[tree->place[child] + i]], hips);
            way = sn_v3_add_scaled(way, offset, 1.0 / tree->size[child]);
        }
        found.has_tail |=
            way.z < 0 && survey->bones[child].length + survey->bones[child].reach > SHORTEST_TAIL * height;
        found.has_level_forebody |= way.z > SHORTEST_FOREBODY * height && sn_v3_unit(way).y < STEEPEST_BACK;
    }
    return found;
}

/* A person can crawl or bow through a whole take, but is not bound that way and has no tail. */
static bool is_animal(const sn_survey *survey, const sn_footing *footing, bool is_still) {
    if (footing->pairs.count == 0) return false;
    outline shape = outline_of(survey, footing);
    if (footing->pairs.count == 1) return shape.has_level_forebody && shape.has_tail;
    sn_vec3 back =
        sn_v3_direction(centre_of(footing, &footing->pairs.items[0]), centre_of(footing, SN_LAST(footing->pairs)));
    return fabs(back.y) < STEEPEST_BACK && (is_still || shape.has_tail || footing->pairs.count > 2);
}

typedef struct inquiry {
    const sn_survey *survey;
    int within;
    bool is_stated;
    const sn_joint_map *as_humanoid; /* NULL if it has nothing like legs */
} inquiry;

/* The mean direction of the trunk, if it carries on the line of the legs as a humanoid's does; otherwise zero. */
static sn_vec3 straight_trunk(const inquiry *q, const sn_poses *poses) {
    sn_vec3 trunk = sn_v3(0, 0, 0);
    if (q->is_stated || !q->as_humanoid || !sn_has_both_arms(q->as_humanoid)) return trunk;
    int hips = sn_limbs_fork(&q->survey->tree, q->as_humanoid->legs);
    double agreement = 0;
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        sn_vec3 along = sn_v3_direction(pose[hips].position, sn_limbs_centre(pose, q->as_humanoid->arms));
        agreement += sn_v3_dot(sn_legs_upward(pose, q->as_humanoid->legs), along);
        trunk = sn_v3_add(trunk, along);
    }
    return agreement > UPRIGHT_TRUNK * poses->frames.count ? sn_v3_unit(trunk) : sn_v3(0, 0, 0);
}

static bool is_upright(const inquiry *q, const sn_poses *poses) {
    return straight_trunk(q, poses).y > UPRIGHT_TRUNK;
}

/* Files can be wrong about up, so the way that the longest legs stand is tried too. */
static bool stands_as_animal(const inquiry *q, const sn_poses *poses, bool is_still, sn_footing *footing) {
    sn_vec3 ups[2] = {sn_v3(0, 1, 0), sn_v3(0, 0, 0)};
    for (int frame = 0; q->as_humanoid && frame < poses->frames.count; frame++)
        ups[1] = sn_v3_add(ups[1], sn_legs_upward(sn_poses_frame(poses, frame), q->as_humanoid->legs));
    ups[1] = sn_snap_to_axis(ups[1], UP_SNAP);
    bool has_other_axis = fabs(ups[1].x) == 1 || fabs(ups[1].z) == 1 || ups[1].y == -1;
    int tries = has_other_axis && sn_v3_is_zero(straight_trunk(q, poses)) ? 2 : 1;
    for (int i = 0; i < tries; i++) {
        *footing = sn_find_footing(q->survey, poses, ups[i], q->within);
        if (q->is_stated ? footing->pairs.count > 0 : is_animal(q->survey, footing, is_still)) return true;
    }
    return false;
}

bool sn_find_animal_legs(const sn_survey *survey, int within, bool is_stated, const sn_joint_map *as_humanoid,
                         sn_joint_map *map) {
    inquiry q = {survey, within, is_stated, as_humanoid};
    bool is_moving = !survey->bind && survey->is_animated;
    sn_poses rest = {.frames.count = 1, .node_count = survey->tree.count, .world = (sn_trs *)survey->rest};
    sn_footing footing;
    if (is_upright(&q, &survey->shapes)) return false;
    if (!stands_as_animal(&q, &survey->shapes, !is_moving, &footing) &&
        !(is_moving && !is_upright(&q, &rest) && stands_as_animal(&q, &rest, true, &footing)))
        return false;
    assign_legs(survey, &footing, map);
    return true;
}
