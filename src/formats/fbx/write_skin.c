#include "formats/fbx/write.h"

#include "formats/fbx/schema.h"
#include "scene/sampler.h"

enum { SKIN_VERSION = 101, CLUSTER_VERSION = 100, USUAL_ACCURACY = 50, MATRIX_SIZE = 16 };

typedef struct cluster_weights {
    sn_int_list points;
    SN_LIST(double) weights;
} cluster_weights;

static bool matrices_equal(const sn_affine *a, const sn_affine *b) {
    return sn_v3_equal(a->axes[0], b->axes[0]) && sn_v3_equal(a->axes[1], b->axes[1]) &&
           sn_v3_equal(a->axes[2], b->axes[2]) && sn_v3_equal(a->origin, b->origin);
}

static bool has_same_joints(const sn_fbx_writer *writer, const sn_skin *skin, const sn_skin *old) {
    if (!skin || !old) return skin == old;
    if (skin->joint_count != old->joint_count) return false;
    for (int i = 0; i < skin->joint_count; i++)
        if (writer->models[skin->joints[i].node] != writer->old->nodes.items[old->joints[i].node].origin) return false;
    return true;
}

/* Removing a node renumbers joints, so pointers do not tell. */
bool sn_fbx_skin_is_kept(const sn_fbx_writer *writer, const sn_skin *skin, const sn_skin *old) {
    if (!has_same_joints(writer, skin, old)) return false;
    for (int i = 0; skin && i < skin->joint_count; i++)
        if (!matrices_equal(&skin->joints[i].inverse_bind, &old->joints[i].inverse_bind) ||
            !matrices_equal(&skin->joints[i].bind_world, &old->joints[i].bind_world))
            return false;
    return true;
}

sn_affine sn_fbx_cluster_transform(const sn_node *node, int joint) {
    sn_affine geometric = sn_affine_from_trs(&node->geometric), undone = sn_affine_inverse(&geometric);
    return sn_affine_mul(&node->skin->joints[joint].inverse_bind, &undone);
}

void sn_fbx_set_matrix(sn_arena *arena, sn_fbx_record *parent, const char *name, const sn_affine *matrix) {
    double numbers[MATRIX_SIZE];
    sn_affine_to_columns(matrix, numbers);
    sn_fbx_set_child(arena, parent, name, sn_fbx_items('d', numbers, MATRIX_SIZE));
}

/* The node above a joint's whole skeleton, or SN_NONE. */
static int armature_of(const sn_scene *scene, int joint) {
    int armature = SN_NONE;
    for (int node = joint; node != SN_NONE; node = scene->nodes.items[node].parent)
        if (scene->nodes.items[node].kind != SN_NODE_PLAIN) armature = scene->nodes.items[node].parent;
    return armature;
}

static void write_matrices(sn_fbx_writer *writer, int cluster, const sn_node *node, int joint) {
    sn_fbx_draft *draft = writer->draft;
    sn_fbx_record *record = sn_fbx_edit_object(draft, cluster);
    sn_affine transform = sn_fbx_cluster_transform(node, joint);
    sn_fbx_set_matrix(draft->arena, record, "Transform", &transform);
    sn_fbx_set_matrix(draft->arena, record, "TransformLink", &node->skin->joints[joint].bind_world);
    /* Without this, Blender leaves out the nodes above the armature. The SDK uses it only for additive clusters. */
    int armature = armature_of(writer->scene, node->skin->joints[joint].node);
    if (armature == SN_NONE)
        sn_fbx_remove_children(record, "TransformAssociateModel");
    else
        sn_fbx_set_matrix(draft->arena, record, "TransformAssociateModel", &writer->rest[armature]);
}

static cluster_weights *weights_by_joint(sn_arena *arena, const sn_mesh *mesh, int joint_count) {
    cluster_weights *clusters = SN_ARRAY(arena, cluster_weights, joint_count);
    for (int point = 0; mesh->influence_starts && point < mesh->point_count; point++) {
        for (int i = mesh->influence_starts[point]; i < mesh->influence_starts[point + 1]; i++) {
            sn_influence influence = mesh->influences[i];
            if (influence.weight == 0 || influence.joint >= joint_count) continue;
            cluster_weights *cluster = &clusters[influence.joint];
            if (cluster->points.count == 0 || *SN_LAST(cluster->points) != point) {
                SN_PUSH(arena, cluster->points, point);
                SN_PUSH(arena, cluster->weights, 0);
            }
            *SN_LAST(cluster->weights) += influence.weight;
        }
    }
    return clusters;
}

static int add_cluster(sn_fbx_draft *draft, const char *name, const cluster_weights *weights) {
    int cluster = sn_fbx_add_object(draft, SN_FBX_CLUSTER, name);
    sn_fbx_record *record = sn_fbx_edit_object(draft, cluster);
    sn_fbx_add(draft->arena, record, "Version", sn_fbx_int(CLUSTER_VERSION));
    sn_fbx_add_values(draft->arena, record, "UserData", SN_FBX_VALUES(sn_fbx_text(""), sn_fbx_text("")));
    if (weights->points.count > 0) {
        sn_fbx_add(draft->arena, record, "Indexes", sn_fbx_items('i', weights->points.items, weights->points.count));
        sn_fbx_add(draft->arena, record, "Weights", sn_fbx_items('d', weights->weights.items, weights->weights.count));
    }
    return cluster;
}

static void add_skin(sn_fbx_writer *writer, const sn_node *node, int geometry) {
    sn_fbx_draft *draft = writer->draft;
    int skin = sn_fbx_add_object(draft, SN_FBX_SKIN, node->name);
    sn_fbx_record *record = sn_fbx_edit_object(draft, skin);
    sn_fbx_add(draft->arena, record, "Version", sn_fbx_int(SKIN_VERSION));
    sn_fbx_add(draft->arena, record, "Link_DeformAcuracy", sn_fbx_double(USUAL_ACCURACY));
    sn_fbx_add(draft->arena, record, "SkinningType", sn_fbx_text("Linear"));
    sn_fbx_connect(draft, skin, geometry, NULL);
    const cluster_weights *weights = weights_by_joint(writer->arena, node->mesh, node->skin->joint_count);
    for (int i = 0; i < node->skin->joint_count; i++) {
        int joint = node->skin->joints[i].node;
        int cluster = add_cluster(draft, writer->scene->nodes.items[joint].name, &weights[i]);
        write_matrices(writer, cluster, node, i);
        sn_fbx_connect(draft, cluster, skin, NULL);
        sn_fbx_connect(draft, writer->models[joint], cluster, NULL);
    }
}

void sn_fbx_write_skin(sn_fbx_writer *writer, int index, const sn_fbx_meaning *old) {
    const sn_node *node = &writer->scene->nodes.items[index], *old_node = writer->places[index].old;
    int geometry = writer->places[index].geometry;
    bool keeps_weights = old && has_same_joints(writer, node->skin, old->skin) &&
                         node->mesh->influences == old->mesh->influences &&
                         node->mesh->influence_starts == old->mesh->influence_starts;
    if (!keeps_weights) sn_fbx_cut_inputs(writer->draft, geometry, SN_FBX_SKIN, NULL);
    if (!node->skin || node->skin->joint_count == 0) return;
    if (keeps_weights && old_node && old_node->mesh == old->mesh &&
        sn_fbx_skin_is_kept(writer, node->skin, old_node->skin) &&
        sn_fbx_trs_equal(&node->geometric, &old_node->geometric))
        return;
    if (!writer->rest) writer->rest = sn_scene_rest_world(writer->arena, writer->scene);
    if (keeps_weights) {
        for (int i = 0; i < node->skin->joint_count; i++)
            write_matrices(writer, old->clusters[i], node, i);
    } else {
        add_skin(writer, node, geometry);
    }
    SN_PUSH(writer->arena, writer->rebound, index);
}
