#include "takes/joint_axes.h"

#define SAME_AXES (0.05 * SN_RADIANS)
#define LEAST_SPREAD 0.1 /* of a joint's longest bone: how far another must stand off it to settle the twist */

/* A bone in the axes of the joint that it starts at. */
typedef struct bone {
    int joint;
    sn_vec3 source, target;
} bone;

typedef struct joint {
    const bone *longest, *widest; /* the second stands furthest off the first */
    double spread;
    bool disagrees;   /* with the common turn */
    bool is_anchored; /* it or an ancestor has a bone */
    sn_quat drift;    /* in the world, from the target's reference pose to the source's */
} joint;

typedef struct survey {
    const sn_pairing *pair;
    SN_LIST(bone) bones;
    joint *joints;
    bool is_same_pose, has_common_turn;
    sn_quat common_turn; /* that fits most bones */
} survey;

static void find_bones(survey *found) {
    const sn_pairing *pair = found->pair;
    for (int node = 0; node < pair->target.tree.count; node++) {
        sn_bone_pair world;
        if (!sn_paired_bone(pair, node, &world)) continue;
        int start = pair->target.above[node];
        SN_PUSH(pair->arena, found->bones,
                (bone){start,
                       sn_q_unrotate(pair->source.reference[pair->match.source_of[start]].rotation, world.source),
                       sn_q_unrotate(pair->target.reference[start].rotation, world.target)});
    }
}

static bool fits(const bone *own, sn_quat turn) {
    return sn_v3_angle(sn_q_rotate(turn, own->target), own->source) < SN_SAME_DIRECTION;
}

/* An exporter that changes the up axis either turns every joint's axes along, or only the root. */
static void find_common_turn(survey *found, sn_quat relabelling) {
    int plain = 0, relabelled = 0;
    for (int index = 0; index < found->bones.count; index++) {
        plain += fits(&found->bones.items[index], sn_q_identity());
        relabelled += fits(&found->bones.items[index], relabelling);
    }
    found->common_turn = relabelled > plain ? relabelling : sn_q_identity();
    found->has_common_turn = 2 * SN_MAX(plain, relabelled) >= found->bones.count;
}

static void share_out_bones(survey *found) {
    if (found->bones.count == 0) return;
    const bone *end = found->bones.items + found->bones.count;
    for (const bone *at = found->bones.items; at < end; at++) {
        joint *own = &found->joints[at->joint];
        if (!own->longest || sn_v3_length(at->target) > sn_v3_length(own->longest->target)) own->longest = at;
        own->disagrees |= !fits(at, found->common_turn);
    }
    for (const bone *at = found->bones.items; at < end; at++) {
        joint *own = &found->joints[at->joint];
        double spread = sn_v3_length(sn_v3_reject(at->target, sn_v3_unit(own->longest->target)));
        if (spread <= fmax(own->spread, LEAST_SPREAD * sn_v3_length(own->longest->target))) continue;
        own->spread = spread;
        own->widest = at;
    }
}

/* `guess` has the joint bent against its parent as in both reference poses. Its bones correct what they can. */
static sn_quat choose_turn(const survey *found, const joint *own, sn_quat guess, bool parent_is_common) {
    const sn_pairing *pair = found->pair;
    if (!own->longest) {
        bool are_bound = pair->source.reference != pair->source.rest && pair->target.reference != pair->target.rest;
        return found->has_common_turn && parent_is_common && !(are_bound && found->is_same_pose) ? found->common_turn
                                                                                                 : guess;
    }
    if (found->is_same_pose) return guess;
    if (found->has_common_turn && !own->disagrees) return found->common_turn;
    if (own->widest)
        return sn_q_between_frames(own->longest->target, own->widest->target, own->longest->source,
                                   own->widest->source);
    return sn_q_mul(sn_q_between(sn_q_rotate(guess, own->longest->target), own->longest->source), guess);
}

static sn_quat turn_of(const survey *found, int node, const sn_quat *turns) {
    const sn_pairing *pair = found->pair;
    int partner = pair->match.source_of[node], above = pair->target.above[node];
    const sn_camera *from = pair->source.scene->nodes.items[partner].camera,
                    *to = pair->target.scene->nodes.items[node].camera;
    joint *own = &found->joints[node];
    bool has_anchor_above = above != SN_NONE && found->joints[above].is_anchored;
    own->is_anchored = own->longest || has_anchor_above;
    /* A bind pose may lie anywhere in the world, so it serves only where bones tie it down. */
    sn_quat source = (own->is_anchored ? pair->source.reference : pair->source.rest)[partner].rotation;
    sn_quat target = (own->is_anchored ? pair->target.reference : pair->target.rest)[node].rotation;
    sn_quat drift = has_anchor_above ? found->joints[above].drift : sn_q_identity();
    bool parent_is_common = above == SN_NONE || sn_q_angle(turns[above], found->common_turn) < SAME_AXES;
    sn_quat turn = choose_turn(found, own, sn_q_relative(source, sn_q_mul(drift, target)), parent_is_common);
    if (from && to) turn = sn_q_mul(from->aim, sn_q_inverse(to->aim));
    turn = sn_q_angle(turn, sn_q_identity()) < SAME_AXES ? sn_q_identity() : sn_q_unit(turn);
    own->drift = sn_q_mul(sn_q_mul(source, turn), sn_q_inverse(target));
    return turn;
}

const sn_quat *sn_joint_axes(const sn_pairing *pair, sn_quat relabelling) {
    const sn_hierarchy *tree = &pair->target.tree;
    survey found = {pair, .joints = SN_ARRAY(pair->arena, joint, tree->count),
                    .is_same_pose = sn_pairing_is_same_pose(pair)};
    find_bones(&found);
    find_common_turn(&found, relabelling);
    share_out_bones(&found);
    sn_quat *turns = SN_ARRAY_UNSET(pair->arena, sn_quat, tree->count);
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        turns[node] = pair->match.source_of[node] == SN_NONE ? sn_q_identity() : turn_of(&found, node, turns);
    }
    return turns;
}
