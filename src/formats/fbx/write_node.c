#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"
#include "scene/compare.h"

enum { MODEL_VERSION = 232 };

static bool is_joint(const sn_node *node) {
    return node->kind != SN_NODE_PLAIN;
}

static const char *subtype_of(const sn_node *node) {
    return node->mesh ? "Mesh" : node->camera ? "Camera" : is_joint(node) ? "LimbNode" : "Null";
}

static int add_model(sn_fbx_draft *draft, const char *name) {
    int model = sn_fbx_add_object(draft, SN_FBX_MODEL, name);
    sn_fbx_record *record = sn_fbx_edit_object(draft, model);
    sn_fbx_add(draft->arena, record, "Version", sn_fbx_int(MODEL_VERSION));
    sn_fbx_add_block(draft->arena, record, "Properties70");
    sn_fbx_add(draft->arena, record, "Shading", sn_fbx_char('Y'));
    sn_fbx_add(draft->arena, record, "Culling", sn_fbx_text("CullingOff"));
    return model;
}

/* Meshes and cameras bring their own attributes. */
static void write_role(sn_fbx_draft *draft, int model, const sn_node *node, const sn_node *old) {
    const char *subtype = subtype_of(node);
    if (old && sn_text_equal(subtype, subtype_of(old))) return;
    sn_fbx_replace_value(draft->arena, sn_fbx_edit_object(draft, model), SN_FBX_SUBTYPE_VALUE, sn_fbx_text(subtype));
    sn_fbx_cut_inputs(draft, model, SN_FBX_SKELETON, NULL);
    sn_fbx_cut_inputs(draft, model, SN_FBX_NULL, NULL);
    bool has_attribute = !sn_text_equal(subtype, "Null");
    sn_fbx_set_number(draft, model, "DefaultAttributeIndex", SN_FBX_INT, has_attribute ? 0 : SN_NONE, SN_NONE);
    if (!sn_text_equal(subtype, "LimbNode")) return;
    int bone = sn_fbx_add_object(draft, SN_FBX_SKELETON, "");
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, bone), "TypeFlags", sn_fbx_text("Skeleton"));
    sn_fbx_connect(draft, bone, model, NULL);
}

static bool needs_active_rotation(const sn_transform *transform) {
    return transform->order != SN_XYZ || !sn_v3_is_zero(transform->pre_rotation) ||
           !sn_v3_is_zero(transform->post_rotation);
}

/* A model whose rotation is not active may hold an order and pre-rotations that have no effect. They stay, unless it
 * has to become active. */
static void write_transform(sn_fbx_writer *writer, int model, const sn_transform *transform, bool is_new) {
    sn_fbx_draft *draft = writer->draft;
    bool is_active = is_new || needs_active_rotation(transform) ||
                     sn_fbx_has_active_rotation(&writer->file->graph.objects.items[model]);
    if (is_active) {
        sn_fbx_set_number(draft, model, "RotationActive", SN_FBX_BOOL, true, SN_FBX_ALWAYS);
        sn_fbx_set_number(draft, model, "RotationSpaceForLimitOnly", SN_FBX_BOOL, false, false);
        sn_fbx_set_number(draft, model, "RotationOrder", SN_FBX_ENUM, transform->order, SN_XYZ);
    }
    sn_fbx_set_number(draft, model, "InheritType", SN_FBX_ENUM, sn_fbx_swap_inherit((int)transform->inherit),
                      is_new ? SN_FBX_ALWAYS : 0);
    for (int i = 0; i < SN_FBX_TRANSFORM_PART_COUNT; i++) {
        const sn_fbx_transform_part *part = &sn_fbx_transform_parts[i];
        if (part->needs_active_rotation && !is_active) continue;
        sn_vec3 value;
        memcpy(&value, (const char *)transform + part->offset, sizeof value);
        sn_fbx_set_vector(draft, model, part->name, part->is_animatable ? SN_FBX_SELF_NAMED : SN_FBX_VECTOR, value,
                          is_new && part->is_animatable ? SN_FBX_ALWAYS : part->usual);
    }
}

static void write_geometric(sn_fbx_draft *draft, int model, const sn_trs *geometric) {
    sn_vec3 angles = sn_euler_from_quat(geometric->rotation, SN_XYZ, sn_v3(0, 0, 0));
    sn_fbx_set_vector(draft, model, "GeometricTranslation", SN_FBX_VECTOR, geometric->position, 0);
    sn_fbx_set_vector(draft, model, "GeometricRotation", SN_FBX_VECTOR, angles, 0);
    sn_fbx_set_vector(draft, model, "GeometricScaling", SN_FBX_VECTOR, geometric->scale, 1);
}

static int model_or_root(const sn_fbx_writer *writer, int node) {
    return node == SN_NONE ? SN_FBX_ROOT : writer->models[node];
}

static void write_parent(sn_fbx_writer *writer, int model, const sn_node *node, const sn_node *old) {
    int parent = model_or_root(writer, node->parent);
    if (old) {
        if (parent == (old->parent == SN_NONE ? SN_FBX_ROOT : writer->old->nodes.items[old->parent].origin)) return;
        const sn_fbx_graph *graph = &writer->file->graph;
        const sn_int_list *outputs = &graph->objects.items[model].outputs;
        for (int i = 0; i < outputs->count; i++) {
            const sn_fbx_link *link = &graph->links.items[outputs->items[i]];
            bool is_parent = link->target == SN_FBX_ROOT || graph->objects.items[link->target].kind == SN_FBX_MODEL;
            if (is_parent && !link->property) sn_fbx_cut(writer->draft, outputs->items[i]);
        }
    }
    sn_fbx_connect(writer->draft, model, parent, NULL);
}

static void lift_limits(sn_fbx_writer *writer, int node, sn_channel channel, sn_vec3 value) {
    sn_fbx_lift_limits(writer, &(sn_track){node, channel, .constants = {value.x, value.y, value.z}});
}

static void write_node(sn_fbx_writer *writer, int index) {
    const sn_node *node = &writer->scene->nodes.items[index], *old = writer->places[index].old;
    int model = writer->models[index];
    /* MotionBuilder keeps its switcher out of the tree, where an engine would take it for a part of the rig. */
    if (old || index != writer->switcher.node || node->parent != SN_NONE) write_parent(writer, model, node, old);
    write_role(writer->draft, model, node, old);
    if (old && !sn_text_equal(node->name, old->name)) sn_fbx_rename(writer->draft, model, node->name);
    if (!old || !sn_transform_equal(&node->transform, &old->transform)) {
        write_transform(writer, model, &node->transform, !old);
        lift_limits(writer, index, SN_CHANNEL_TRANSLATION, node->transform.translation);
        lift_limits(writer, index, SN_CHANNEL_EULER, node->transform.rotation);
        lift_limits(writer, index, SN_CHANNEL_SCALE, node->transform.scale);
    }
    if (!old || !sn_fbx_trs_equal(&node->geometric, &old->geometric))
        write_geometric(writer->draft, model, &node->geometric);
    if (!old || node->hidden != old->hidden)
        sn_fbx_set_number(writer->draft, model, "Visibility", SN_FBX_SELF_NAMED, !node->hidden, 1);
    sn_fbx_write_user_properties(writer, index);
}

void sn_fbx_write_nodes(sn_fbx_writer *writer) {
    int count = writer->scene->nodes.count;
    writer->places = SN_ARRAY(writer->arena, sn_fbx_place, count);
    writer->models = SN_ARRAY(writer->arena, int, count);
    for (int i = 0; i < count; i++) {
        const sn_node *node = &writer->scene->nodes.items[i];
        bool is_old = sn_fbx_claim(writer, node->origin, SN_FBX_MODEL);
        writer->models[i] = is_old ? node->origin : add_model(writer->draft, node->name);
        if (is_old) writer->places[i].old = &writer->old->nodes.items[writer->file->meanings[node->origin].index];
    }
    for (int i = 0; i < writer->old->nodes.count; i++) {
        int model = writer->old->nodes.items[i].origin;
        if (!writer->is_claimed[model]) sn_fbx_remove_object(writer->draft, model);
    }
    for (int i = 0; i < count; i++)
        write_node(writer, i);
}
