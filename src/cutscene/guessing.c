#include "cutscene/guessing.h"

#include "base/map.h"
#include "base/text.h"
#include "base/unique.h"
#include "base/wildcard.h"
#include "scene/hierarchy.h"
#include "scene/track_edit.h"

#include <limits.h>
#include <string.h>

static const char RIG_SUFFIX[] = "_rig";

enum { SEVERAL = INT_MAX };

typedef struct namespaces {
    sn_arena *arena;
    sn_text_list groups;
    sn_map skeletons; /* to the top joint of one that lies in an inner namespace, or SEVERAL */
} namespaces;

const char *sn_role_for_name(sn_arena *arena, const char *name) {
    size_t length = strlen(name), suffix = strlen(RIG_SUFFIX);
    return length > suffix && sn_text_ends_with_folded(name, RIG_SUFFIX) ? sn_text_copy(arena, name, length - suffix)
                                                                         : name;
}

static void note_skeleton(namespaces *all, const sn_scene *scene, int top) {
    const char *name = scene->nodes.items[top].name;
    for (const char *end = strchr(name, ':'), *inner; end && (inner = strchr(end + 1, ':')); end = inner) {
        const char *space = sn_text_copy(all->arena, name, (size_t)(end - name));
        int other = sn_map_get_text(&all->skeletons, space);
        if (other == SN_NONE)
            sn_map_put_text(all->arena, &all->skeletons, space, top);
        else if (other != SEVERAL && strncmp(scene->nodes.items[other].name, name, (size_t)(inner - name + 1)) != 0)
            sn_map_put_text(all->arena, &all->skeletons, space, SEVERAL);
    }
}

static void note_skeletons(namespaces *all, const sn_scene *scene, const sn_hierarchy *tree) {
    bool *is_in_one = SN_ARRAY(all->arena, bool, tree->count);
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place], parent = tree->parent[node];
        is_in_one[node] = parent != SN_NONE && is_in_one[parent];
        if (is_in_one[node] || scene->nodes.items[node].kind != SN_NODE_JOINT) continue;
        is_in_one[node] = true;
        note_skeleton(all, scene, node);
    }
}

static bool is_group(const namespaces *all, const char *space) {
    for (int i = 0; i < all->groups.count; i++)
        if (sn_wildcard_fits(all->groups.items[i], space)) return true;
    return sn_map_get_text(&all->skeletons, space) == SEVERAL;
}

/* The outermost that is no group, else the innermost; NULL for a name without any. */
static const char *rig_space_of(const namespaces *all, const char *name) {
    const char *space = NULL;
    for (const char *end = strchr(name, ':'); end && end > name && (!space || is_group(all, space));
         end = strchr(end + 1, ':'))
        space = sn_text_copy(all->arena, name, (size_t)(end - name));
    return space;
}

sn_tag_list sn_guess_tags_in_groups(sn_arena *arena, const sn_scene *scene, sn_asset_list assets, sn_text_list groups) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    namespaces all = {arena, groups};
    note_skeletons(&all, scene, &tree);
    const int *owners = sn_asset_owners(arena, scene, assets);
    const unsigned char *moves = sn_scene_moving_channels(arena, scene);
    sn_names_in_use roles = {arena};
    for (int i = 0; i < assets.count; i++)
        sn_claim_name(&roles, assets.items[i].tag.role);
    int *guessed = SN_ARRAY(arena, int, tree.count); /* each node's tag, plus 1 */
    sn_tag_list tags = {0};
    sn_map places = {0};
    for (int place = 0, root = 0; place < tree.count; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        const sn_node *it = &scene->nodes.items[node];
        if (parent == SN_NONE) root = node;
        if (owners[node] != SN_NONE) continue;
        const char *space = rig_space_of(&all, it->name), *name = space ? space : scene->nodes.items[root].name;
        if (!space && parent != SN_NONE) guessed[node] = guessed[parent];
        bool is_joint = it->kind == SN_NODE_JOINT, is_prop = it->mesh && !it->skin && (moves[node] || moves[root]);
        if (it->camera || guessed[node] || !(space || is_joint || is_prop)) continue;
        if (sn_map_get_text(&places, name) == SN_NONE && (is_joint || it->mesh)) {
            const char *inner = sn_name_without_namespace(name),
                       *role = sn_role_for_name(arena, space && *inner ? inner : name);
            sn_map_put_text(arena, &places, name, tags.count);
            SN_PUSH(arena, tags, (sn_tag){SN_PROP, sn_claim_name(&roles, role), name});
        }
        guessed[node] = sn_map_get_text(&places, name) + 1;
        if (is_joint && tags.items) tags.items[guessed[node] - 1].kind = SN_CHARACTER;
    }
    return tags;
}

sn_tag_list sn_guess_tags(sn_arena *arena, const sn_scene *scene, sn_asset_list assets) {
    return sn_guess_tags_in_groups(arena, scene, assets, (sn_text_list){0});
}
