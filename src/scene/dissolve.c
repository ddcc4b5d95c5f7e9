#include "scene/dissolve.h"

#include "scene/hierarchy.h"
#include "scene/poses.h"
#include "scene/track_edit.h"

static const double NOTHING = 1e-5; /* of metres, radians or a scale */

static bool is_identity(const sn_transform *transform, double metres_per_unit) {
    sn_quat turn = sn_q_mul(sn_euler_to_quat(transform->pre_rotation, SN_XYZ),
                            sn_euler_to_quat(transform->rotation, transform->order));
    sn_vec3 shift = sn_v3_add(transform->translation, sn_v3_add(transform->rotation_offset, transform->scale_offset));
    return sn_v3_length(shift) * metres_per_unit < NOTHING &&
           sn_v3_distance(transform->scale, sn_v3(1, 1, 1)) < NOTHING &&
           sn_q_angle(turn, sn_euler_to_quat(transform->post_rotation, SN_XYZ)) < NOTHING;
}

bool *sn_scene_idle_nodes(sn_arena *arena, const sn_scene *scene) {
    const unsigned char *moves = sn_scene_moving_channels(arena, scene);
    bool *is_idle = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        is_idle[node] = !moves[node] && is_identity(&scene->nodes.items[node].transform, scene->space.metres_per_unit);
    return is_idle;
}

/* What a node's children get in its place. */
typedef struct bequest {
    int parent;
    bool moves;
    int stretcher; /* a dissolved node whose scale cannot be passed on, or SN_NONE */
} bequest;

/* Gives the nodes that stay their new parents, and marks those that have to be keyed. */
static bool adopt(sn_arena *scratch, sn_scene *scene, const bool *removed, unsigned char *channels, sn_error *err) {
    sn_hierarchy tree = sn_hierarchy_of(scratch, scene);
    const bool *is_idle = sn_scene_idle_nodes(scratch, scene);
    const unsigned char *moves = sn_scene_moving_channels(scratch, scene);
    bequest *bequests = SN_ARRAY_UNSET(scratch, bequest, tree.count);
    for (int place = 0; place < tree.count; place++) {
        int index = tree.order[place];
        sn_node *node = &scene->nodes.items[index];
        bequest own = {node->parent, false, SN_NONE};
        if (node->parent != SN_NONE && removed[node->parent]) own = bequests[node->parent];
        if (removed[index]) {
            sn_vec3 scale = node->transform.scale;
            bool is_even = fabs(scale.y - scale.x) + fabs(scale.z - scale.x) < NOTHING * scale.x;
            bequests[index] = (bequest){own.parent, own.moves || !is_idle[index],
                                        is_even && !(moves[index] & SN_MOVES_SCALE) ? own.stretcher : index};
            continue;
        }
        if (own.stretcher != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" cannot be removed, since its scale is uneven or animated",
                           scene->nodes.items[own.stretcher].name);
        node->parent = own.parent;
        channels[index] = own.moves ? SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION : 0;
    }
    return true;
}

static void keep_rest_pose(sn_arena *scratch, sn_scene *scene, const sn_scene *before, const unsigned char *channels) {
    const sn_trs *old = sn_rest_pose(scratch, before), *now = sn_rest_pose(scratch, scene);
    sn_hierarchy tree = sn_hierarchy_of(scratch, scene);
    double *factors = SN_ARRAY_UNSET(scratch, double, tree.count), *inherited = SN_ARRAY(scratch, double, tree.count);
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        bool skips_scale = scene->nodes.items[node].transform.inherit == SN_INHERIT_NO_SCALE;
        inherited[node] = parent == SN_NONE ? 1 : inherited[parent] * (skips_scale ? 1 : factors[parent]);
        double factor = sn_v3_length(old[node].scale) / (sn_v3_length(now[node].scale) * inherited[node]);
        factors[node] = isnormal(factor) && fabs(factor - 1) > NOTHING ? factor : 1;
    }
    sn_scene_multiply_scales(scene, factors);
    sn_rest_pose_commit(scene, old, channels);
}

static bool keep_motion(sn_arena *scratch, sn_scene *scene, const sn_scene *before, const unsigned char *channels,
                        sn_error *err) {
    bool *wanted = SN_ARRAY(scratch, bool, scene->nodes.count), any = false;
    for (int node = 0; node < scene->nodes.count; node++)
        any |= wanted[node] = channels[node] != 0;
    if (any) keep_rest_pose(scratch, scene, before, channels);
    for (int take = 0; take < scene->takes.count && any; take++) {
        sn_frames frames;
        if (!sn_take_frames(scene->arena, &before->takes.items[take], scene->rate, &frames, err)) return false;
        sn_arena *buffer = sn_arena_child(scratch);
        sn_poses poses = sn_poses_sample(buffer, before, &before->takes.items[take], frames, wanted);
        sn_poses_commit(scene, &scene->takes.items[take], &poses, channels);
        sn_arena_free(buffer);
    }
    return true;
}

static void drop_from_skin(sn_arena *arena, sn_node *node, const bool *removed) {
    const sn_skin *old = node->skin;
    sn_skin_joint *joints = SN_ARRAY_UNSET(arena, sn_skin_joint, old->joint_count);
    int *new_index = SN_ARRAY_UNSET(arena, int, old->joint_count), kept = 0;
    for (int joint = 0; joint < old->joint_count; joint++) {
        new_index[joint] = removed[old->joints[joint].node] ? SN_NONE : kept;
        if (new_index[joint] != SN_NONE) joints[kept++] = old->joints[joint];
    }
    if (kept == old->joint_count) return;
    node->skin = kept ? SN_COPY(arena, sn_skin, (&(sn_skin){old->origin, kept, joints}), 1) : NULL;
    if (node->mesh && node->mesh->influence_starts) node->mesh = sn_mesh_with_joints(arena, node->mesh, new_index);
}

bool sn_scene_dissolve_nodes(sn_scene *scene, const bool *removed, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    const sn_scene *before = sn_scene_clone(scratch, scene);
    unsigned char *channels = SN_ARRAY(scratch, unsigned char, scene->nodes.count);
    bool done = adopt(scratch, scene, removed, channels, err) && keep_motion(scratch, scene, before, channels, err);
    for (int node = 0; done && node < scene->nodes.count; node++)
        if (scene->nodes.items[node].skin) drop_from_skin(scene->arena, &scene->nodes.items[node], removed);
    if (done) sn_scene_remove_nodes(scene, removed);
    sn_arena_free(scratch);
    return done;
}
