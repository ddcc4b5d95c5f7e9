/* A scene's tree, laid out for walking. It is stale once a node is added, removed or given another parent. */
#pragma once

#include "scene/scene.h"

typedef struct sn_hierarchy {
    int count;
    const int *order; /* depth first, parents before children, siblings in the scene's order */
    const int *place; /* each node's index in `order` */
    const int *size;  /* nodes in each node's subtree, itself included; they follow it in `order` */
    const int *parent, *depth;
    const int *first_child, *next_sibling; /* or SN_NONE */
} sn_hierarchy;

/* For readers: refuses a cycle of parents, and scenes past SN_MAX_NODES or SN_MAX_NODE_DEPTH. */
bool sn_hierarchy_check(sn_arena *arena, const sn_scene *scene, sn_error *err);

sn_hierarchy sn_hierarchy_of(sn_arena *arena, const sn_scene *scene);

/* A node contains itself. */
static inline bool sn_hierarchy_contains(const sn_hierarchy *tree, int ancestor, int node) {
    int offset = tree->place[node] - tree->place[ancestor];
    return offset >= 0 && offset < tree->size[ancestor];
}

/* The deepest node that contains both, or SN_NONE. */
int sn_hierarchy_common_ancestor(const sn_hierarchy *tree, int a, int b);

/* Marks the joints, the tips, and all the nodes above them. */
bool *sn_joints_and_ancestors(sn_arena *arena, const sn_scene *scene);
