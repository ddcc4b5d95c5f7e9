#include "motion/bare_skeleton.h"

#include "character/bind_pose.h"
#include "scene/poses.h"

static const double SAME_ROTATION = 0.01 * SN_RADIANS;
static const double SAME_PLACE = 1e-4; /* metres */

static void rest_in_bind_pose(sn_scene *scene, const sn_hierarchy *tree, int hips) {
    const sn_trs *bind = sn_bind_pose(scene->arena, scene, tree);
    if (!bind) return;
    sn_trs *pose = sn_rest_pose(scene->arena, scene);
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, tree->count);
    bool differs = sn_v3_distance(pose[hips].position, bind[hips].position) > SAME_PLACE;
    for (int i = 0; i < tree->size[hips]; i++) {
        int node = tree->order[tree->place[hips] + i];
        differs |= sn_q_angle(pose[node].rotation, bind[node].rotation) > SAME_ROTATION;
        pose[node].rotation = bind[node].rotation;
        channels[node] = SN_COMMIT_ROTATION;
    }
    pose[hips].position = bind[hips].position;
    channels[hips] |= SN_COMMIT_TRANSLATION;
    if (differs) sn_rest_pose_commit(scene, pose, channels);
}

static const bool *keyed_nodes(const sn_scene *scene) {
    bool *is_keyed = SN_ARRAY(scene->arena, bool, scene->nodes.count);
    for (int i = 0; i < scene->takes.count; i++) {
        const sn_layer *layer = &scene->takes.items[i].layers.items[0];
        for (int k = 0; k < layer->tracks.count; k++)
            is_keyed[layer->tracks.items[k].node] = true;
    }
    return is_keyed;
}

void sn_keep_bare_skeleton(sn_scene *scene, int hips) {
    sn_hierarchy tree = sn_hierarchy_of(scene->arena, scene);
    rest_in_bind_pose(scene, &tree, hips);

    /* A plain node on the body stays if it is a socket, or a limb of a character that is built from rigid meshes. */
    const bool *is_keyed = keyed_nodes(scene);
    bool *removed = SN_ARRAY_UNSET(scene->arena, bool, tree.count),
         *has_child = SN_ARRAY(scene->arena, bool, tree.count);
    int root = hips;
    while (tree.parent[root] != SN_NONE)
        root = tree.parent[root];
    for (int i = tree.count - 1; i >= 0; i--) {
        int index = tree.order[i];
        sn_node *node = &scene->nodes.items[index];
        bool is_prop = (node->mesh || node->camera) && !is_keyed[index];
        bool is_needed =
            node->kind != SN_NODE_PLAIN || has_child[index] || (sn_hierarchy_contains(&tree, hips, index) && !is_prop);
        removed[index] = !is_needed || !sn_hierarchy_contains(&tree, root, index);
        if (!removed[index] && node->parent != SN_NONE) has_child[node->parent] = true;
        node->mesh = NULL;
        node->skin = NULL;
        node->camera = NULL;
        node->morph_weights = NULL;
        node->materials.count = 0;
    }
    sn_scene_remove_nodes(scene, removed);
}
