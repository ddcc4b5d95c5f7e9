#include "formats/bvh/draft.h"

#include "base/map.h"
#include "base/text.h"
#include "scene/hierarchy.h"

#include <string.h>

enum { MOST_NAMES_IN_NOTE = 5 };

/* For each node, how many of its children are joints or have joints below them. */
static int *count_branches(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree) {
    int *branches = SN_ARRAY(arena, int, tree->count);
    for (int i = tree->count - 1; i >= 0; i--) {
        int node = tree->order[i], parent = tree->parent[node];
        if (parent != SN_NONE && (branches[node] > 0 || scene->nodes.items[node].kind != SN_NODE_PLAIN))
            branches[parent]++;
    }
    return branches;
}

static bool has_joints(const sn_scene *scene) {
    for (int i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].kind != SN_NODE_PLAIN) return true;
    return false;
}

/* A container above the skeleton is folded into the root, unless it is what joins several roots into one. */
static bool belongs_to_skeleton(const sn_node *node, int branches, bool is_inside) {
    if (node->kind != SN_NODE_PLAIN || branches > 1) return true;
    return is_inside && (branches > 0 || (!node->mesh && !node->camera));
}

static const sn_bvh_joint *old_joint(const sn_bvh_draft *draft, const sn_node *node) {
    bool is_old = draft->old && node->origin > 0 && node->origin <= draft->old->joints.count;
    return is_old ? &draft->old->joints.items[node->origin - 1] : NULL;
}

static bool is_named_as_tip(const sn_node *node, const sn_node *parent) {
    return sn_text_starts_with(node->name, parent->name) && sn_text_equal(node->name + strlen(parent->name), "_End");
}

/* Many readers take an End Site only as an only child. Other formats have no tips, and keep only their names. */
static bool may_be_tip(const sn_scene *scene, const sn_hierarchy *tree, int index, const sn_bvh_joint *old) {
    const sn_node *node = &scene->nodes.items[index];
    if (tree->size[index] > 1) return false;
    if (old) return old->is_tip;
    return tree->size[node->parent] == 2 &&
           (node->kind == SN_NODE_TIP || is_named_as_tip(node, &scene->nodes.items[node->parent]));
}

/* Braces would break the header, and many readers end a name at a space. */
static const char *usable_name(sn_arena *arena, const char *name) {
    const char *valid = sn_text_valid(arena, name);
    char *usable = sn_text_copy(arena, valid, strlen(valid));
    for (char *at = usable; *at; at++)
        if ((unsigned char)*at <= ' ' || *at == '{' || *at == '}') *at = '_';
    return *usable ? usable : "Joint";
}

/* `taken` holds, for each name, the last number that was tried after it. */
static const char *numbered_name(sn_arena *arena, sn_map *taken, const char *name) {
    const char *free_name = name;
    int number = sn_map_get_text(taken, name);
    while (sn_map_get_text(taken, free_name) != SN_NONE) {
        free_name = sn_text_format(arena, "%s_%d", name, ++number);
        sn_map_put_text(arena, taken, name, number);
    }
    sn_map_put_text(arena, taken, free_name, 1);
    return free_name;
}

/* Names that can stay are claimed first, so that no made-up name takes their place. */
static void make_names_usable(sn_bvh_draft *draft) {
    sn_arena *arena = draft->arena;
    sn_map taken = {0};
    sn_int_list unusable = {0};
    for (int j = 0; j < draft->tree.joints.count; j++) {
        const char *name = draft->tree.joints.items[j].name;
        const sn_bvh_joint *old = draft->origins[j].old;
        bool is_usable = sn_map_get_text(&taken, name) == SN_NONE && sn_text_equal(name, usable_name(arena, name));
        if (is_usable || (old && sn_text_equal(name, old->name)))
            sn_map_put_text(arena, &taken, name, 1);
        else
            SN_PUSH(arena, unusable, j);
    }
    sn_text_list changes = {0};
    for (int i = 0; i < unusable.count; i++) {
        sn_bvh_joint *joint = &draft->tree.joints.items[unusable.items[i]];
        const char *name = numbered_name(arena, &taken, usable_name(arena, joint->name));
        SN_PUSH(arena, changes, sn_text_format(arena, "\"%s\" is now %s", sn_text_printable(arena, joint->name), name));
        joint->name = name;
    }
    if (changes.count > 0)
        sn_notes_add(draft->notes, SN_NOTE_DROPPED, "joint names that BVH cannot hold: %s",
                     sn_text_join(arena, changes.items, changes.count, MOST_NAMES_IN_NOTE));
}

void sn_bvh_choose_joints(sn_bvh_draft *draft) {
    sn_arena *arena = draft->arena;
    const sn_scene *scene = draft->scene;
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    const int *branches = count_branches(arena, scene, &tree);
    bool takes_all = !has_joints(scene);
    int *joint_of = SN_ARRAY_UNSET(arena, int, tree.count);
    sn_text_list left_out = {0};
    draft->origins = SN_ARRAY(arena, sn_bvh_origin, tree.count);

    for (int i = 0; i < tree.count; i++) {
        int index = tree.order[i];
        const sn_node *node = &scene->nodes.items[index];
        int parent = node->parent == SN_NONE ? SN_NONE : joint_of[node->parent];
        joint_of[index] = SN_NONE;
        if (!takes_all && !belongs_to_skeleton(node, branches[index], parent != SN_NONE)) {
            SN_PUSH(arena, left_out,
                    *node->name ? sn_text_printable(arena, node->name) : sn_text_format(arena, "#%d", index));
            continue;
        }
        const sn_bvh_joint *old = old_joint(draft, node);
        joint_of[index] = draft->tree.joints.count;
        draft->origins[joint_of[index]] =
            (sn_bvh_origin){index, old, parent != SN_NONE && may_be_tip(scene, &tree, index, old)};
        SN_PUSH(arena, draft->tree.joints, (sn_bvh_joint){.name = node->name, .parent = parent});
    }
    if (left_out.count > 0)
        sn_notes_add(draft->notes, SN_NOTE_DROPPED, "nodes that are no part of the skeleton: %s",
                     sn_text_join(arena, left_out.items, left_out.count, MOST_NAMES_IN_NOTE));
    make_names_usable(draft);
}
