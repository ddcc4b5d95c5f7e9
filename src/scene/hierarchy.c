#include "scene/hierarchy.h"

#include "base/limits.h"

#include <assert.h>

/* Fills `order` with the nodes that hang from a root, and returns their number. The roots are each other's siblings. */
static int walk(const sn_hierarchy *tree, int first_root, int *order) {
    int count = 0;
    for (int node = first_root; node != SN_NONE;) {
        order[count++] = node;
        int next = tree->first_child[node];
        for (; next == SN_NONE && node != SN_NONE; node = tree->parent[node])
            next = tree->next_sibling[node];
        node = next;
    }
    return count;
}

/* Nodes in or below a cycle are left out of `order` and `count`, and have no place. */
static sn_hierarchy lay_out(sn_arena *arena, const sn_scene *scene) {
    int count = scene->nodes.count, first_root = SN_NONE;
    int *order = SN_ARRAY(arena, int, count), *place = SN_ARRAY(arena, int, count), *size = SN_ARRAY(arena, int, count);
    int *parent = SN_ARRAY(arena, int, count), *depth = SN_ARRAY(arena, int, count);
    int *first_child = SN_ARRAY(arena, int, count), *next_sibling = SN_ARRAY(arena, int, count);
    sn_hierarchy tree = {0, order, place, size, parent, depth, first_child, next_sibling};
    for (int node = 0; node < count; node++)
        first_child[node] = place[node] = SN_NONE;
    for (int node = count - 1; node >= 0; node--) {
        parent[node] = scene->nodes.items[node].parent;
        int *eldest = parent[node] == SN_NONE ? &first_root : &first_child[parent[node]];
        next_sibling[node] = *eldest;
        *eldest = node;
    }
    tree.count = walk(&tree, first_root, order);
    for (int step = 0; step < tree.count; step++) {
        int node = order[step];
        place[node] = step;
        depth[node] = parent[node] == SN_NONE ? 0 : depth[parent[node]] + 1;
    }
    for (int step = tree.count - 1; step >= 0; step--) {
        int node = order[step];
        size[node]++;
        if (parent[node] != SN_NONE) size[parent[node]] += size[node];
    }
    return tree;
}

static bool check_tree(const sn_hierarchy *tree, const sn_scene *scene, sn_error *err) {
    const sn_node *nodes = scene->nodes.items;
    for (int node = 0; node < scene->nodes.count; node++) {
        if (tree->depth[node] > SN_MAX_NODE_DEPTH)
            return sn_fail(err, SN_ERR_LIMIT, "node \"%s\" is nested deeper than the limit of %d", nodes[node].name,
                           SN_MAX_NODE_DEPTH);
        if (tree->place[node] != SN_NONE) continue;
        /* This node may only hang from the cycle. So many steps up are sure to end inside it. */
        int looped = node;
        for (int step = 0; step < scene->nodes.count; step++)
            looped = nodes[looped].parent;
        return sn_fail(err, SN_ERR_INPUT, "node \"%s\" is its own ancestor: its parents form a cycle",
                       nodes[looped].name);
    }
    return true;
}

bool sn_hierarchy_check(sn_arena *arena, const sn_scene *scene, sn_error *err) {
    if (scene->nodes.count > SN_MAX_NODES)
        return sn_fail(err, SN_ERR_LIMIT, "has %d nodes, and the limit is %d", scene->nodes.count, SN_MAX_NODES);
    for (int index = 0; index < scene->nodes.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        if (node->parent < SN_NONE || node->parent >= scene->nodes.count)
            return sn_fail(err, SN_ERR_INPUT, "the parent of node \"%s\" does not exist", node->name);
    }
    sn_arena *scratch = sn_arena_child(arena);
    sn_hierarchy tree = lay_out(scratch, scene);
    bool is_sound = check_tree(&tree, scene, err);
    sn_arena_free(scratch);
    return is_sound;
}

sn_hierarchy sn_hierarchy_of(sn_arena *arena, const sn_scene *scene) {
    sn_hierarchy tree = lay_out(arena, scene);
    assert(tree.count == scene->nodes.count);
    return tree;
}

int sn_hierarchy_common_ancestor(const sn_hierarchy *tree, int a, int b) {
    while (a != SN_NONE && !sn_hierarchy_contains(tree, a, b))
        a = tree->parent[a];
    return a;
}

bool *sn_joints_and_ancestors(sn_arena *arena, const sn_scene *scene) {
    bool *marked = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int joint = 0; joint < scene->nodes.count; joint++) {
        if (scene->nodes.items[joint].kind == SN_NODE_PLAIN) continue;
        for (int node = joint; node != SN_NONE && !marked[node]; node = scene->nodes.items[node].parent)
            marked[node] = true;
    }
    return marked;
}
