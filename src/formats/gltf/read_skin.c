/* Reads skins, and works out where in the scene each was bound.
 *
 * An inverse bind matrix gives a joint's bind pose in the mesh's space, and glTF does not say where that space lies.
 * Each joint that rests as it was bound does: its world matrix times its inverse bind matrix is that placement. */
#include "formats/gltf/read.h"

#include "scene/hierarchy.h"
#include "scene/sampler.h"

#define SAME_PLACEMENT 1e-3 /* as a share of an axis's length */
#define SAME_VOLUME 1.5     /* a ratio; placements that differ by more are in other units */

typedef struct skin_binder {
    sn_gltf_reader *reader;
    const sn_affine *rest;
    sn_hierarchy tree;
    int *mesh_nodes; /* for each skin, the first node that wears it, or SN_NONE */
} skin_binder;

static double basis_distance(const sn_affine *a, const sn_affine *b) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += sn_v3_distance(a->axes[axis], b->axes[axis]);
    return sum / 3;
}

static bool most_agree_with(const sn_affine *placement, const sn_affine *placements, int count) {
    double tolerance = SAME_PLACEMENT * sn_v3_length(placement->axes[0]);
    int agreeing = 0;
    for (int i = 0; i < count; i++)
        agreeing += basis_distance(placement, &placements[i]) <= tolerance;
    return 2 * agreeing > count;
}

static sn_affine rest_or_identity(const skin_binder *binder, int node) {
    return node == SN_NONE ? sn_affine_identity() : binder->rest[node];
}

/* For a skeleton that rests in another pose. Exporters bind in the space of the scene, the mesh or the armature. */
static sn_affine likeliest_space(const skin_binder *binder, int mesh_node, int top_joint, const sn_affine *placements,
                                 int count) {
    const int spaces[] = {SN_NONE, mesh_node, binder->tree.parent[top_joint]};
    sn_affine best = sn_affine_identity();
    double least = INFINITY;
    for (int i = 0; i < SN_COUNT(spaces); i++) {
        sn_affine space = rest_or_identity(binder, spaces[i]);
        double distance = 0;
        for (int joint = 0; joint < count; joint++)
            distance += basis_distance(&space, &placements[joint]);
        if (distance < least) {
            least = distance;
            best = space;
        }
    }
    return best;
}

static sn_affine mesh_to_world(const skin_binder *binder, int mesh_node, const sn_skin_joint *joints, int count) {
    sn_affine *placements = SN_ARRAY_UNSET(binder->reader->scratch, sn_affine, count);
    int top = 0;
    for (int i = 0; i < count; i++) {
        placements[i] = sn_affine_mul(&binder->rest[joints[i].node], &joints[i].inverse_bind);
        if (binder->tree.depth[joints[i].node] < binder->tree.depth[joints[top].node]) top = i;
    }
    if (most_agree_with(&placements[top], placements, count)) return placements[top];
    sn_affine space = likeliest_space(binder, mesh_node, joints[top].node, placements, count);
    double volumes = sn_affine_determinant(&space) / sn_affine_determinant(&placements[top]);
    return volumes > 1 / SAME_VOLUME && volumes < SAME_VOLUME ? space : placements[top];
}

static bool read_joints(const skin_binder *binder, const json_t *record, sn_skin_joint *joints, int count,
                        sn_error *err) {
    const sn_gltf_accessor *matrices = NULL;
    if (json_object_get(record, "inverseBindMatrices")) {
        matrices = sn_gltf_accessor_in(binder->reader->asset, record, "inverseBindMatrices", SN_GLTF_MATRIX_WIDTH, err);
        if (!matrices) return false;
        if (matrices->count < count)
            return sn_fail(err, SN_ERR_INPUT, "it has %d joints but %d inverse bind matrices", count, matrices->count);
    }
    const json_t *nodes = json_object_get(record, "joints");
    for (int i = 0; i < count; i++) {
        joints[i] = (sn_skin_joint){sn_gltf_whole(json_array_get(nodes, i)), sn_affine_identity()};
        if (!matrices) continue;
        double columns[SN_GLTF_MATRIX_WIDTH];
        sn_gltf_element(matrices, i, columns);
        joints[i].inverse_bind = sn_affine_from_columns(columns);
    }
    return true;
}

static bool read_skin(const skin_binder *binder, int index, sn_error *err) {
    sn_gltf_reader *reader = binder->reader;
    const json_t *record = reader->asset->parts[SN_GLTF_SKINS].items[index];
    int count = (int)json_array_size(json_object_get(record, "joints"));
    if (count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no joints");
    sn_skin_joint *joints = SN_ARRAY(reader->arena, sn_skin_joint, count);
    if (!read_joints(binder, record, joints, count, err)) return false;

    sn_affine placement = mesh_to_world(binder, binder->mesh_nodes[index], joints, count);
    for (int i = 0; i < count; i++) {
        sn_affine in_mesh = sn_affine_inverse(&joints[i].inverse_bind);
        joints[i].bind_world = sn_affine_mul(&placement, &in_mesh);
        sn_node *node = &reader->scene->nodes.items[joints[i].node];
        if (node->kind == SN_NODE_PLAIN) node->kind = SN_NODE_JOINT;
    }
    reader->asset->skins[index] = (sn_skin){sn_gltf_origin(index), count, joints};
    return true;
}

bool sn_gltf_read_skins(sn_gltf_reader *reader, sn_error *err) {
    const sn_scene *scene = reader->scene;
    int count = reader->asset->parts[SN_GLTF_SKINS].count;
    if (count == 0) return true;
    skin_binder binder = {reader, sn_scene_rest_world(reader->scratch, scene), sn_hierarchy_of(reader->scratch, scene),
                          SN_ARRAY_UNSET(reader->scratch, int, count)};
    for (int i = 0; i < count; i++)
        binder.mesh_nodes[i] = SN_NONE;
    for (int node = scene->nodes.count - 1; node >= 0; node--)
        if (scene->nodes.items[node].skin)
            binder.mesh_nodes[scene->nodes.items[node].skin - reader->asset->skins] = node;
    for (int i = 0; i < count; i++)
        if (!read_skin(&binder, i, err)) return sn_gltf_fail_in(err, SN_GLTF_SKINS, i);
    return true;
}
