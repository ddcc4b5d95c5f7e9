#include "motion/retarget/attach.h"

#include "scene/poses.h"

#include <string.h>

static void take_in_last_node(sn_scene *scene, sn_skeleton *skeleton, sn_trs t_pose) {
    int count = scene->nodes.count, hips = skeleton->character->joints.hips;
    sn_character grown = *skeleton->character;
    sn_trs *pose = SN_ARRAY_UNSET(scene->arena, sn_trs, count);
    int *anchors = SN_ARRAY_UNSET(scene->arena, int, count);
    memcpy(pose, grown.t_pose, sizeof(sn_trs) * (size_t)(count - 1));
    pose[count - 1] = t_pose;
    for (int node = 0; node < count; node++) {
        bool is_settled = node < count - 1 && node != hips && sn_is_on_body(skeleton, node);
        anchors[node] = is_settled ? grown.anchors[node] : scene->nodes.items[node].parent;
    }
    grown.t_pose = pose;
    grown.anchors = anchors;
    *skeleton = sn_skeleton_of(scene->arena, scene, &grown);
}

int sn_attach_joint(sn_scene *scene, sn_skeleton *skeleton, const char *name, int parent, sn_vec3 position,
                    sn_quat rotation) {
    const sn_character *character = skeleton->character;
    int joint = sn_scene_add_node(scene, name, parent, SN_NODE_JOINT);
    sn_trs *rest = sn_rest_pose(scene->arena, scene);
    sn_quat turn = parent == SN_NONE ? sn_q_relative(character->upright, sn_facing_turn(character))
                                     : sn_turn_of(character, rest, parent);
    sn_vec3 from_parent = parent == SN_NONE ? position : sn_v3_sub(position, character->t_pose[parent].position);
    rest[joint].position = sn_v3_add(rest[joint].position, sn_q_rotate(turn, from_parent));
    rest[joint].rotation = sn_q_mul(turn, rotation);
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, scene->nodes.count);
    channels[joint] = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION;
    sn_rest_pose_commit(scene, rest, channels);
    take_in_last_node(scene, skeleton, (sn_trs){position, rotation, rest[joint].scale});
    return joint;
}

/* The highest node over the hips that is more than a container at the origin. */
static int top_of(const sn_skeleton *skeleton) {
    static const double AT_THE_ORIGIN = 0.1; /* legs */
    int top = skeleton->character->joints.hips;
    for (int node = skeleton->tree.parent[top]; node != SN_NONE; node = skeleton->tree.parent[node])
        if (skeleton->scene->nodes.items[node].kind == SN_NODE_JOINT ||
            sn_v3_length(skeleton->rest[node].position) > AT_THE_ORIGIN * skeleton->character->leg_length)
            top = node;
    return top;
}

/* The root has no transform of its own, so what hangs from it keeps every value and key. */
int sn_insert_root(sn_scene *scene, sn_skeleton *skeleton, const char *name) {
    enum { LARGEST_HELPER = 16 }; /* nodes; a larger tree beside the body is another character */
    int top = top_of(skeleton), parent = skeleton->tree.parent[top];
    int root = sn_scene_add_node(scene, name, parent, SN_NODE_JOINT);
    sn_inherit inherit = scene->nodes.items[root].transform.inherit = scene->nodes.items[top].transform.inherit;
    for (int index = 0; index < root; index++) {
        sn_node *node = &scene->nodes.items[index];
        bool is_helper = node->parent == parent && node->kind == SN_NODE_JOINT && node->transform.inherit == inherit &&
                         skeleton->tree.size[index] <= LARGEST_HELPER;
        if (index == top || is_helper) node->parent = root;
    }
    take_in_last_node(scene, skeleton, sn_trs_identity());
    return root;
}

int sn_skeleton_holder(const sn_skeleton *skeleton) {
    return skeleton->root != SN_NONE ? skeleton->root : skeleton->tree.parent[top_of(skeleton)];
}
