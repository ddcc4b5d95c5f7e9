#include "formats/fbx/write.h"

#include "base/text.h"
#include "scene/compare.h"

enum { POSE_VERSION = 100 };

/* Whether the scene's numbers were converted to another space, and not only given another label. */
static bool was_converted(const sn_fbx_writer *writer) {
    if (sn_space_equal(&writer->scene->space, &writer->old->space)) return false;
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        const sn_node *old = writer->places[i].old;
        if (old && !sn_transform_equal(&writer->scene->nodes.items[i].transform, &old->transform)) return true;
    }
    return false;
}

/* Takes out the models that are gone, and the meshes that are bound anew. The pose itself goes once it is empty, or
 * once the last of its meshes has a new one. */
static void prune_pose(sn_fbx_writer *writer, int pose, const bool *is_rebound) {
    const sn_fbx_graph *graph = &writer->file->graph;
    const sn_fbx_record *old = graph->objects.items[pose].record;
    bool is_bind_pose = sn_fbx_spells(sn_fbx_subtype(&graph->objects.items[pose]), "BindPose");
    bool is_superseded = false, has_mesh = false;
    sn_fbx_record *edited = NULL;
    int kept = 0;
    for (int i = 0; i < old->children.count; i++) {
        if (!sn_fbx_spells(old->children.items[i]->name, "PoseNode")) continue;
        int model = sn_map_get(&graph->by_id, sn_fbx_child_value(old->children.items[i], "Node").integer);
        bool is_model = sn_fbx_is_origin(writer, model, SN_FBX_MODEL);
        bool is_stale = is_model && is_bind_pose && is_rebound[model];
        is_superseded = is_superseded || is_stale;
        if (is_stale || (is_model && !writer->is_claimed[model])) {
            edited = sn_fbx_edit_object(writer->draft, pose);
            edited->children.items[i] = NULL;
            continue;
        }
        has_mesh = has_mesh || (is_model && writer->old->nodes.items[writer->file->meanings[model].index].mesh);
        kept++;
    }
    if (!edited) return;
    sn_fbx_close_gaps(edited);
    sn_fbx_set_child(writer->arena, edited, "NbPoseNodes", sn_fbx_int(kept));
    if (kept == 0 || (is_superseded && !has_mesh)) sn_fbx_remove_object(writer->draft, pose);
}

void sn_fbx_write_constraints(sn_fbx_writer *writer) {
    for (int object = 0; object < writer->file->graph.objects.count; object++) {
        const sn_fbx_object *old = &writer->file->graph.objects.items[object];
        if (old->kind != SN_FBX_OTHER || !sn_text_equal(old->type, "Constraint")) continue;
        if (writer->scene->drops_constraints) {
            sn_fbx_remove_object(writer->draft, object);
            sn_notes_add(writer->notes, SN_NOTE_DROPPED, "constraints, which sinew does not solve; the keys stay");
        } else if (was_converted(writer)) {
            sn_notes_add(writer->notes, SN_NOTE_WARNING, "the offsets of constraints keep the old units and axes");
        }
    }
}

static void prune_poses(sn_fbx_writer *writer) {
    bool *is_rebound = SN_ARRAY(writer->arena, bool, writer->draft->objects.count);
    for (int i = 0; i < writer->rebound.count; i++)
        is_rebound[writer->models[writer->rebound.items[i]]] = true;
    bool is_converted = was_converted(writer);
    for (int object = 0; object < writer->file->graph.objects.count; object++) {
        const sn_fbx_object *old = &writer->file->graph.objects.items[object];
        if (old->kind != SN_FBX_POSE) continue;
        if (is_converted && !sn_fbx_spells(sn_fbx_subtype(old), "BindPose"))
            sn_notes_add(writer->notes, SN_NOTE_DROPPED, "stored poses, which are in the old units and axes");
        if (is_converted)
            sn_fbx_remove_object(writer->draft, object);
        else
            prune_pose(writer, object, is_rebound);
    }
}

typedef struct pose_writer {
    sn_fbx_writer *writer;

    int *last_pose; /* for each node, the last pose that lists it */
    int pose, count;
} pose_writer;

static bool add_entry(pose_writer *out, int node, const sn_affine *world) {
    if (out->last_pose[node] == out->pose) return false;
    out->last_pose[node] = out->pose;
    out->count++;
    sn_fbx_draft *draft = out->writer->draft;
    sn_fbx_record *entry = sn_fbx_add_block(draft->arena, sn_fbx_edit_object(draft, out->pose), "PoseNode");
    sn_fbx_add(draft->arena, entry, "Node", sn_fbx_long(draft->objects.items[out->writer->models[node]].id));
    sn_fbx_set_matrix(draft->arena, entry, "Matrix", world);
    return true;
}

static void add_ancestors(pose_writer *out, int node) {
    const sn_node *nodes = out->writer->scene->nodes.items;
    int above = nodes[node].parent;
    while (above != SN_NONE && add_entry(out, above, &out->writer->rest[above]))
        above = nodes[above].parent;
}

/* The SDK takes a bind pose as valid only if it agrees with the clusters, and lists all the nodes above them too. */
static void add_bind_pose(pose_writer *out, int index) {
    sn_fbx_draft *draft = out->writer->draft;
    const sn_node *node = &out->writer->scene->nodes.items[index];
    const sn_skin *skin = node->skin;
    out->pose = sn_fbx_add_object(draft, SN_FBX_POSE, node->name);
    out->count = 0;
    sn_fbx_record *record = sn_fbx_edit_object(draft, out->pose);
    sn_fbx_add(draft->arena, record, "Type", sn_fbx_text("BindPose"));
    sn_fbx_add(draft->arena, record, "Version", sn_fbx_int(POSE_VERSION));
    sn_fbx_add(draft->arena, record, "NbPoseNodes", sn_fbx_int(0));
    sn_affine to_joint = sn_fbx_cluster_transform(node, 0);
    sn_affine mesh_world = sn_affine_mul(&skin->joints[0].bind_world, &to_joint);
    add_entry(out, index, &mesh_world);
    for (int i = 0; i < skin->joint_count; i++)
        add_entry(out, skin->joints[i].node, &skin->joints[i].bind_world);
    add_ancestors(out, index);
    for (int i = 0; i < skin->joint_count; i++)
        add_ancestors(out, skin->joints[i].node);
    sn_fbx_set_child(draft->arena, record, "NbPoseNodes", sn_fbx_int(out->count));
}

void sn_fbx_write_poses(sn_fbx_writer *writer) {
    prune_poses(writer);

    pose_writer out = {writer, SN_ARRAY(writer->arena, int, writer->scene->nodes.count)};
    for (int i = 0; i < writer->rebound.count; i++)
        add_bind_pose(&out, writer->rebound.items[i]);
}
