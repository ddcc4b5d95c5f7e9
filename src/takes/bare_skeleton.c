#include "takes/bare_skeleton.h"

#include "character/bind_pose.h"
#include "scene/poses.h"

static const double SAME_ROTATION = 0.01 * SN_RADIANS;
static const double SAME_PLACE = 1e-4; /* metres */
static const double SAME_SIZE = 0.01;  /* relative */

static void rest_in_bind_pose(sn_scene *scene, const sn_bareness *plan) {
    sn_hierarchy tree = sn_hierarchy_of(scene->arena, scene);
    const sn_trs *bind = sn_bind_pose(scene->arena, scene, &tree);
    if (!bind) return;
    sn_trs *rest = sn_rest_pose(scene->arena, scene);
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, tree.count);
    bool differs = false;
    for (int node = 0; node < tree.count; node++) {
        if (!plan->on_body[node] || plan->removed[node]) continue;
        sn_trs *pose = &rest[node];
        differs |= sn_q_angle(pose->rotation, bind[node].rotation) > SAME_ROTATION;
        pose->rotation = bind[node].rotation;
        channels[node] = SN_COMMIT_ROTATION;
        /* A skin that was bound at another size gives no lengths for this skeleton. */
        bool is_same_size = sn_v3_distance(pose->scale, bind[node].scale) < SAME_SIZE * sn_v3_length(pose->scale);
        if (!plan->placed[node] || !is_same_size) continue;
        differs |= sn_v3_distance(pose->position, bind[node].position) > SAME_PLACE;
        pose->position = bind[node].position;
        channels[node] |= SN_COMMIT_TRANSLATION;
    }
    if (differs) sn_rest_pose_commit(scene, rest, channels);
}

const bool *sn_keyed_nodes(const sn_scene *scene) {
    bool *is_keyed = SN_ARRAY(scene->arena, bool, scene->nodes.count);
    for (const sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++)
        for (int layer = 0; layer < take->layers.count; layer++)
            for (int track = 0; track < take->layers.items[layer].tracks.count; track++)
                is_keyed[take->layers.items[layer].tracks.items[track].node] = true;
    return is_keyed;
}

/* A plain node on the body stays if it is a socket, or a limb of a character that is built from rigid meshes. */
static const bool *nodes_to_remove(const sn_scene *scene, const sn_hierarchy *tree, const bool *members,
                                   const bool *on_body) {
    const bool *is_keyed = sn_keyed_nodes(scene);
    bool *removed = SN_ARRAY_UNSET(scene->arena, bool, tree->count),
         *has_child = SN_ARRAY(scene->arena, bool, tree->count);
    for (int i = tree->count - 1; i >= 0; i--) {
        int index = tree->order[i];
        const sn_node *node = &scene->nodes.items[index];
        bool is_prop = (node->mesh || node->camera) && !is_keyed[index];
        removed[index] = !members[index] && !has_child[index] && (!on_body[index] || is_prop);
        if (!removed[index] && node->parent != SN_NONE) has_child[node->parent] = true;
    }
    return removed;
}

sn_bareness sn_plan_bare_skeleton(const sn_scene *scene, const bool *members) {
    sn_hierarchy tree = sn_hierarchy_of(scene->arena, scene);
    bool *on_body = SN_ARRAY_UNSET(scene->arena, bool, tree.count);
    for (int i = 0; i < tree.count; i++) {
        int node = tree.order[i];
        on_body[node] = members[node] || (tree.parent[node] != SN_NONE && on_body[tree.parent[node]]);
    }
    return (sn_bareness){on_body, on_body, nodes_to_remove(scene, &tree, members, on_body)};
}

void sn_make_bare(sn_scene *scene, const sn_bareness *plan) {
    rest_in_bind_pose(scene, plan);
    scene->drops_constraints = true;
    for (sn_node *node = scene->nodes.items; node && node < scene->nodes.items + scene->nodes.count; node++) {
        node->mesh = NULL;
        node->skin = NULL;
        node->camera = NULL;
        node->morph_weights = NULL;
        node->materials.count = 0;
    }
    sn_scene_remove_nodes(scene, plan->removed);
}

void sn_keep_bare_skeleton(sn_scene *scene, int hips) {
    sn_hierarchy tree = sn_hierarchy_of(scene->arena, scene);
    int root = hips;
    while (tree.parent[root] != SN_NONE)
        root = tree.parent[root];
    bool *members = SN_ARRAY(scene->arena, bool, tree.count), *on_body = SN_ARRAY(scene->arena, bool, tree.count);
    bool *placed = SN_ARRAY(scene->arena, bool, tree.count);
    for (int node = 0; node < tree.count; node++) {
        members[node] = scene->nodes.items[node].kind != SN_NODE_PLAIN && sn_hierarchy_contains(&tree, root, node);
        on_body[node] = sn_hierarchy_contains(&tree, hips, node);
    }
    placed[hips] = true;
    sn_make_bare(scene, &(sn_bareness){on_body, placed, nodes_to_remove(scene, &tree, members, on_body)});
}
