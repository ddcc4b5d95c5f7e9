#include "motion/edit/chain.h"

#include "character/names.h"
#include "character/survey.h"

#define NO_LENGTH 1e-6 /* metres */

const sn_limb *sn_limb_at(const sn_character *character, int index) {
    if (!character) return NULL;
    if (index < character->legs.count) return &character->legs.items[index].joints;
    index -= character->legs.count;
    for (int side = 0; side < 2 && character->joints.body == SN_HUMANOID; side++)
        if (character->joints.arms[side].upper != SN_NONE && index-- == 0) return &character->joints.arms[side];
    return NULL;
}

static bool is_twist(const sn_scene *scene, int node) {
    return sn_name_hint_of(scene->nodes.items[node].name).is_twist;
}

/* Where the bone that leads to a node starts, or SN_NONE. */
static int joint_above(const sn_scene *scene, const sn_trs *rest, int node) {
    int above = node == SN_NONE ? SN_NONE : scene->nodes.items[node].parent;
    while (above != SN_NONE && (is_twist(scene, above) || sn_pose_distance(rest, above, node) < NO_LENGTH))
        above = scene->nodes.items[above].parent;
    return above;
}

/* The child with the most below it, and of those the furthest; past any twist joints. */
static int joint_below(const sn_scene *scene, const sn_hierarchy *tree, const sn_trs *rest, int node) {
    int below = node;
    do {
        int best = tree->first_child[below];
        for (int child = best; child != SN_NONE; child = tree->next_sibling[child]) {
            bool is_further = sn_pose_distance(rest, node, child) > sn_pose_distance(rest, node, best);
            if (tree->size[child] > tree->size[best] || (tree->size[child] == tree->size[best] && is_further))
                best = child;
        }
        if (best == SN_NONE) break;
        below = best;
    } while (is_twist(scene, below) || sn_pose_distance(rest, node, below) < NO_LENGTH);
    return sn_pose_distance(rest, node, below) < NO_LENGTH ? SN_NONE : below;
}

bool sn_chain_around(const sn_scene *scene, const sn_character *character, int middle, sn_chain *out, sn_error *err) {
    const sn_limb *limb;
    for (int i = 0; (limb = sn_limb_at(character, i)); i++) {
        if (limb->middle != middle) continue;
        *out = (sn_chain){limb->upper, middle, limb->hock == SN_NONE ? limb->end : limb->hock};
        return true;
    }
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_hierarchy tree = sn_hierarchy_of(scratch, scene);
    const sn_trs *rest = sn_rest_pose(scratch, scene);
    *out = (sn_chain){joint_above(scene, rest, middle), middle, joint_below(scene, &tree, rest, middle)};
    sn_arena_free(scratch);
    return (out->upper != SN_NONE && out->end != SN_NONE) ||
           sn_fail(err, SN_ERR_INPUT, "\"%s\" has no bone %s it; name a joint between two, such as an elbow",
                   scene->nodes.items[middle].name, out->upper == SN_NONE ? "above" : "below");
}

bool sn_chain_to(const sn_scene *scene, const sn_character *character, int end, sn_chain *out, sn_error *err) {
    const sn_limb *limb;
    for (int i = 0; (limb = sn_limb_at(character, i)); i++) {
        if (limb->end != end) continue;
        *out = (sn_chain){limb->upper, limb->middle, end};
        return true;
    }
    sn_arena *scratch = sn_arena_child(scene->arena);
    const sn_trs *rest = sn_rest_pose(scratch, scene);
    int middle = joint_above(scene, rest, end);
    *out = (sn_chain){joint_above(scene, rest, middle), middle, end};
    sn_arena_free(scratch);
    return out->upper != SN_NONE ||
           sn_fail(err, SN_ERR_INPUT, "\"%s\" does not have two bones above it; name the end of a limb, such as a hand",
                   scene->nodes.items[end].name);
}
