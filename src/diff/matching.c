/* Finds each node's earlier self: by name, and else by its place in the tree. */
#include "base/text.h"
#include "diff/comparison.h"

enum { MOST_SIBLINGS_TRIED = 256 }; /* keeps a flat scene of renamed nodes from taking quadratic time */

/* Names may repeat, as a mesh's and a joint's often do. */
static const char *name_in_place(const void *context, sn_era era, int index) {
    const sn_comparison *diff = context;
    const sn_node *node = sn_node_in(diff, era, index);
    const char *parent = node->parent == SN_NONE ? "" : sn_node_in(diff, era, node->parent)->name;
    return sn_text_format(diff->arena, "%d%s\n%s", node->mesh != NULL, node->name, parent);
}

static const char *name_alone(const void *context, sn_era era, int index) {
    const char *name = sn_node_in(context, era, index)->name;
    return name[0] ? name : NULL;
}

static const char *bare_name(const void *context, sn_era era, int index) {
    const char *name = sn_name_without_namespace(sn_node_in(context, era, index)->name);
    return name[0] ? name : NULL;
}

static const char *named_after_file(const void *context, sn_era era, int index) {
    const sn_comparison *diff = context;
    return sn_text_equal(sn_node_in(diff, era, index)->name, diff->versions[era].file_stem) ? "" : NULL;
}

/* Each parent's children that have no partner, last first; the roots come after the last node. */
static sn_int_list *unpaired_children(const sn_comparison *diff) {
    const sn_hierarchy *tree = &diff->versions[SN_BEFORE].tree;
    sn_int_list *lists = SN_ARRAY(diff->arena, sn_int_list, tree->count + 1);
    for (int node = tree->count - 1; node >= 0; node--) {
        sn_int_list *list = &lists[tree->parent[node] == SN_NONE ? tree->count : tree->parent[node]];
        if (diff->nodes.partners[SN_BEFORE][node] == SN_NONE) SN_PUSH(diff->arena, *list, node);
    }
    return lists;
}

static bool stands_alike(const sn_comparison *diff, int before, int after) {
    const sn_node *old = sn_node_in(diff, SN_BEFORE, before), *now = sn_node_in(diff, SN_AFTER, after);
    if (!old->mesh != !now->mesh || !old->camera != !now->camera) return false;
    if (old->mesh && diff->same_format && old->mesh->point_count != now->mesh->point_count) return false;
    double near = diff->tolerance.by[SN_MOVED];
    return sn_v3_distance(diff->versions[SN_BEFORE].rest[before].origin, diff->versions[SN_AFTER].rest[after].origin) <=
               near ||
           (now->parent != SN_NONE && sn_v3_distance(old->transform.translation, now->transform.translation) <= near);
}

/* The sibling that had one of this node's children, or else the first that stood where it stands. */
static int renamed_sibling(const sn_comparison *diff, int node, sn_int_list *siblings) {
    const sn_hierarchy *old = &diff->versions[SN_BEFORE].tree, *now = &diff->versions[SN_AFTER].tree;
    const int *partners = diff->nodes.partners[SN_BEFORE];
    for (int child = now->first_child[node]; child != SN_NONE; child = now->next_sibling[child]) {
        int parent = sn_node_was(diff, child) == SN_NONE ? SN_NONE : old->parent[sn_node_was(diff, child)];
        if (parent != SN_NONE && partners[parent] == SN_NONE &&
            old->parent[parent] == sn_node_was(diff, now->parent[node]))
            return parent;
    }
    while (siblings->count > 0 && partners[*SN_LAST(*siblings)] != SN_NONE)
        siblings->count--;
    for (int i = siblings->count - 1; i >= SN_MAX(siblings->count - MOST_SIBLINGS_TRIED, 0); i--)
        if (partners[siblings->items[i]] == SN_NONE && stands_alike(diff, siblings->items[i], node))
            return siblings->items[i];
    return SN_NONE;
}

static void pair_renamed(sn_comparison *diff) {
    const sn_hierarchy *tree = &diff->versions[SN_AFTER].tree;
    sn_int_list *unpaired = unpaired_children(diff);
    for (int step = 0; step < tree->count; step++) {
        int node = tree->order[step], parent = tree->parent[node];
        int old_parent = parent == SN_NONE ? diff->nodes.counts[SN_BEFORE] : sn_node_was(diff, parent);
        if (sn_node_was(diff, node) != SN_NONE || old_parent == SN_NONE) continue;
        int found = renamed_sibling(diff, node, &unpaired[old_parent]);
        if (found != SN_NONE) sn_pair(&diff->nodes, found, node);
    }
}

static int anchor_of(const sn_comparison *diff, int node) {
    const sn_hierarchy *old = &diff->versions[SN_BEFORE].tree, *now = &diff->versions[SN_AFTER].tree;
    int above = sn_node_was(diff, node) == SN_NONE ? SN_NONE : now->parent[node];
    while (above != SN_NONE && (sn_node_was(diff, above) == SN_NONE ||
                                !sn_hierarchy_contains(old, sn_node_was(diff, above), sn_node_was(diff, node))))
        above = now->parent[above];
    return above;
}

void sn_match_nodes(sn_comparison *diff) {
    sn_pairing_key *const keys[] = {name_in_place, name_alone, bare_name, named_after_file};
    int count = diff->versions[SN_AFTER].tree.count;
    diff->nodes = sn_pairing_of(diff->arena, diff->versions[SN_BEFORE].tree.count, count);
    for (int i = 0; i < SN_COUNT(keys); i++)
        sn_pair_by(diff->arena, &diff->nodes, keys[i], diff);
    pair_renamed(diff);
    diff->anchors = SN_ARRAY_UNSET(diff->arena, int, count);
    for (int node = 0; node < count; node++)
        diff->anchors[node] = anchor_of(diff, node);
}
