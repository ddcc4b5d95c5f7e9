/* Writes skins. glTF knows a joint only by its place in a skin, so each joint of the scene is put into one, if need
 * be a skin that no mesh wears. */
#include "formats/gltf/write.h"

#include "base/text.h"
#include "scene/compare.h"
#include "scene/hierarchy.h"
#include "scene/sampler.h"

#include <assert.h>

/* A skin that the source does not hold. It can take in more joints until its matrices are written. */
typedef struct new_skin {
    int record;
    sn_affine mesh_to_world;
    SN_LIST(sn_affine) inverse_binds;
} new_skin;

typedef struct joint_state {
    bool in_skin;
    int new_skin;            /* the first that holds this joint, or SN_NONE */
    sn_affine mesh_to_world; /* where this joint, at rest, puts that skin's mesh */
    int skin_below;          /* of a root: the first new skin in its tree, or SN_NONE */
    int last_skin;           /* the last new skin to take this joint, or SN_NONE */
} joint_state;

typedef struct skin_writer {
    sn_gltf_writer *writer;
    sn_hierarchy tree;
    const sn_affine *rest;
    int *roots;          /* each node's */
    int *node_of_record; /* for the source's node records; SN_NONE for those removed */
    joint_state *joints;
    SN_LIST(new_skin) new_skins;
    sn_map skin_records; /* by pointer */
    int shared_root;     /* a record, or SN_NONE */
} skin_writer;

static skin_writer start(sn_gltf_writer *writer) {
    sn_arena *arena = writer->arena;
    int count = writer->scene->nodes.count, source_count = writer->asset->parts[SN_GLTF_NODES].count;
    skin_writer out = {
        .writer = writer,
        .tree = sn_hierarchy_of(arena, writer->scene),
        .rest = sn_scene_rest_world(arena, writer->scene),
        .roots = SN_ARRAY_UNSET(arena, int, count),
        .node_of_record = SN_ARRAY_UNSET(arena, int, source_count),
        .joints = SN_ARRAY_UNSET(arena, joint_state, count),
        .shared_root = SN_NONE,
    };
    for (int record = 0; record < source_count; record++)
        out.node_of_record[record] = SN_NONE;
    for (int place = 0; place < count; place++) {
        int node = out.tree.order[place], parent = out.tree.parent[node];
        out.roots[node] = parent == SN_NONE ? node : out.roots[parent];
        out.joints[node] = (joint_state){.new_skin = SN_NONE, .skin_below = SN_NONE, .last_skin = SN_NONE};
        if (writer->node_records[node] < source_count) out.node_of_record[writer->node_records[node]] = node;
    }
    return out;
}

/* glTF wants the joints of a skin under one root. */
static void share_root(skin_writer *out, int a, int b) {
    sn_gltf_writer *writer = out->writer;
    if (out->roots[a] == out->roots[b]) return;
    if (out->shared_root == SN_NONE) {
        sn_trs identity = sn_trs_identity();
        out->shared_root = sn_gltf_add_helper_node(writer, "SkinRoot", SN_NONE, &identity);
    }
    writer->parent_records.items[writer->node_records[out->roots[a]]] = out->shared_root;
    writer->parent_records.items[writer->node_records[out->roots[b]]] = out->shared_root;
}

static void keep_source_skin(skin_writer *out, int index) {
    sn_gltf_draft *draft = &out->writer->draft;
    if (draft->parts[SN_GLTF_SKINS].items[index].fate == SN_GLTF_KEEP) return;
    draft->parts[SN_GLTF_SKINS].items[index].fate = SN_GLTF_KEEP;
    const sn_skin *skin = &draft->asset->skins[index];
    json_t *record = sn_gltf_edit(draft, SN_GLTF_SKINS, index);
    int top = sn_gltf_int(record, "skeleton", SN_NONE);
    if (top != SN_NONE) top = out->node_of_record[top];
    for (int i = 0; i < skin->joint_count; i++) {
        int node = out->node_of_record[skin->joints[i].node];
        out->joints[node].in_skin = true;
        share_root(out, out->node_of_record[skin->joints[0].node], node);
        if (top == SN_NONE || !sn_hierarchy_contains(&out->tree, top, node)) sn_gltf_set(record, "skeleton", NULL);
    }
}

/* Removing any node makes new copies of skins, so this goes by content. */
static int source_skin(const sn_gltf_writer *writer, const sn_skin *skin) {
    int index = sn_gltf_record_of(writer->asset, SN_GLTF_SKINS, skin->origin);
    if (index == SN_NONE || writer->asset->skins[index].joint_count != skin->joint_count) return SN_NONE;
    for (int i = 0; i < skin->joint_count; i++) {
        const sn_skin_joint *now = &skin->joints[i], *before = &writer->asset->skins[index].joints[i];
        if (writer->node_records[now->node] != before->node ||
            !sn_affine_equal(&now->inverse_bind, &before->inverse_bind))
            return SN_NONE;
    }
    return index;
}

static int add_skin(skin_writer *out, sn_affine mesh_to_world) {
    sn_gltf_draft *draft = &out->writer->draft;
    int record = sn_gltf_add(draft, SN_GLTF_SKINS, json_object());
    draft->parts[SN_GLTF_SKINS].items[record].fate = SN_GLTF_KEEP;
    SN_PUSH(draft->arena, out->new_skins, (new_skin){record, mesh_to_world});
    return out->new_skins.count - 1;
}

static void list_joint(skin_writer *out, int skin, int record, const sn_affine *inverse_bind) {
    assert(skin < out->new_skins.count && out->new_skins.items);
    new_skin *made = &out->new_skins.items[skin];
    json_t *joints = sn_gltf_list_in(sn_gltf_edit(&out->writer->draft, SN_GLTF_SKINS, made->record), "joints");
    json_array_append_new(joints, json_integer(record));
    SN_PUSH(out->writer->arena, made->inverse_binds, *inverse_bind);
}

static int add_child(skin_writer *out, int node, const char *role) {
    sn_trs identity = sn_trs_identity();
    const char *name = sn_text_format(out->writer->arena, "%s_%s", out->writer->scene->nodes.items[node].name, role);
    return sn_gltf_add_helper_node(out->writer, name, out->writer->node_records[node], &identity);
}

static void add_joint(skin_writer *out, int skin, int node, const sn_affine *inverse_bind) {
    joint_state *joint = &out->joints[node], *root = &out->joints[out->roots[node]];
    /* A skin may list a node only once, so a child that moves with it stands in the second time. */
    bool repeated = joint->last_skin == skin;
    int record = repeated ? add_child(out, node, "again") : out->writer->node_records[node];
    list_joint(out, skin, record, inverse_bind);
    joint->in_skin = true;
    joint->last_skin = skin;
    if (root->skin_below == SN_NONE) root->skin_below = skin;
    if (joint->new_skin != SN_NONE) return;
    joint->new_skin = skin;
    joint->mesh_to_world = sn_affine_mul(&out->rest[node], inverse_bind);
}

static int write_new_skin(skin_writer *out, int wearer, bool needs_own_joint) {
    const sn_node *node = &out->writer->scene->nodes.items[wearer];
    const sn_skin_joint *joints = node->skin->joints;
    int skin = add_skin(out, sn_affine_mul(&joints[0].bind_world, &joints[0].inverse_bind));
    for (int i = 0; i < node->skin->joint_count; i++) {
        add_joint(out, skin, joints[i].node, &joints[i].inverse_bind);
        share_root(out, joints[0].node, joints[i].node);
    }
    if (needs_own_joint) {
        sn_affine identity = sn_affine_identity();
        list_joint(out, skin, add_child(out, wearer, "unweighted"), &identity);
        share_root(out, joints[0].node, wearer);
    }
    return out->new_skins.items[skin].record;
}

static int write_worn_skin(skin_writer *out, int wearer, bool needs_own_joint) {
    if (needs_own_joint) return write_new_skin(out, wearer, true);
    const sn_skin *skin = out->writer->scene->nodes.items[wearer].skin;
    int record = sn_map_get_pointer(&out->skin_records, skin);
    if (record != SN_NONE) return record;
    record = source_skin(out->writer, skin);
    if (record == SN_NONE)
        record = write_new_skin(out, wearer, false);
    else
        keep_source_skin(out, record);
    sn_map_put_pointer(out->writer->arena, &out->skin_records, skin, record);
    return record;
}

/* A skin that has lost its mesh still says which nodes are joints, and how they were bound. */
static bool still_serves(const skin_writer *out, int index) {
    const sn_gltf_asset *asset = out->writer->asset;
    bool needed = !asset->parts[SN_GLTF_SKINS].linked[index];
    for (int i = 0; i < asset->skins[index].joint_count; i++) {
        int node = out->node_of_record[asset->skins[index].joints[i].node];
        if (node == SN_NONE || out->writer->scene->nodes.items[node].kind == SN_NODE_PLAIN) return false;
        needed |= !out->joints[node].in_skin;
    }
    return needed;
}

/* Such a joint joins its parent's skin and is bound as it rests on that parent. */
static void add_loose_joint(skin_writer *out, int node) {
    int parent = out->tree.parent[node];
    bool follows = parent != SN_NONE && out->joints[parent].new_skin != SN_NONE;
    int skin = follows ? out->joints[parent].new_skin : out->joints[out->roots[node]].skin_below;
    if (skin == SN_NONE) skin = add_skin(out, sn_affine_identity());
    sn_affine to_joint = sn_affine_inverse(&out->rest[node]);
    sn_affine inverse_bind = sn_affine_mul(&to_joint, follows ? &out->joints[parent].mesh_to_world
                                                              : &out->new_skins.items[skin].mesh_to_world);
    add_joint(out, skin, node, &inverse_bind);
}

static void write_matrices(sn_gltf_draft *draft, const new_skin *skin) {
    enum { WIDTH = SN_GLTF_MATRIX_WIDTH };
    int count = skin->inverse_binds.count;
    float *numbers = SN_ARRAY_UNSET(draft->arena, float, (size_t)count *WIDTH);
    for (int joint = 0; joint < count; joint++) {
        double columns[WIDTH];
        sn_affine_to_columns(&skin->inverse_binds.items[joint], columns);
        for (int i = 0; i < WIDTH; i++)
            numbers[joint * WIDTH + i] = sn_gltf_float(columns[i]);
    }
    int accessor = sn_gltf_add_floats(draft, (sn_gltf_floats){numbers, count, WIDTH, WIDTH}, SN_GLTF_OTHER_DATA);
    sn_gltf_set_int(sn_gltf_edit(draft, SN_GLTF_SKINS, skin->record), "inverseBindMatrices", accessor);
}

bool sn_gltf_write_skins(sn_gltf_writer *writer, const bool *needs_own_joint, sn_error *err) {
    const sn_scene *scene = writer->scene;
    skin_writer out = start(writer);
    int source_count = writer->asset->parts[SN_GLTF_SKINS].count;
    for (int i = 0; i < source_count; i++)
        writer->draft.parts[SN_GLTF_SKINS].items[i].fate = SN_GLTF_REMOVE;
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        json_t *record = sn_gltf_node_record(writer, i);
        bool wears = node->skin && json_object_get(record, "mesh");
        if (wears && node->skin->joint_count >= UINT16_MAX)
            return sn_fail(err, SN_ERR_LIMIT, "the skin of \"%s\" has more joints than glTF can hold", node->name);
        sn_gltf_set_int(record, "skin", wears ? write_worn_skin(&out, i, needs_own_joint[i]) : SN_NONE);
    }
    for (int i = 0; i < source_count; i++)
        if (still_serves(&out, i)) keep_source_skin(&out, i);
    for (int place = 0; place < scene->nodes.count; place++) {
        int node = out.tree.order[place];
        if (scene->nodes.items[node].kind != SN_NODE_PLAIN && !out.joints[node].in_skin) add_loose_joint(&out, node);
    }
    for (int i = 0; i < out.new_skins.count; i++)
        write_matrices(&writer->draft, &out.new_skins.items[i]);
    return true;
}
