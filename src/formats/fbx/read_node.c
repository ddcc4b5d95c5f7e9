#include "formats/fbx/read.h"

#include "base/limits.h"

#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"
#include "scene/hierarchy.h"

static bool read_transform(const sn_fbx_object *model, sn_transform *out, sn_error *err) {
    bool is_active = sn_fbx_has_active_rotation(model);
    for (int i = 0; i < SN_FBX_TRANSFORM_PART_COUNT; i++) {
        const sn_fbx_transform_part *part = &sn_fbx_transform_parts[i];
        if (part->needs_active_rotation && !is_active) continue;
        sn_vec3 usual = sn_v3(part->usual, part->usual, part->usual);
        sn_vec3 value = sn_fbx_property_vector(sn_fbx_property(model, part->name), usual);
        if (!isfinite(sn_v3_length(value))) return sn_fail(err, SN_ERR_INPUT, "%s is not a finite number", part->name);
        memcpy((char *)out + part->offset, &value, sizeof value);
    }
    int64_t order = sn_fbx_get_integer(model, "RotationOrder", SN_XYZ);
    out->order = is_active && order >= SN_XYZ && order <= SN_ZYX ? (sn_euler_order)order : SN_XYZ;
    int64_t inherit = sn_fbx_get_integer(model, "InheritType", 0);
    out->inherit = (sn_inherit)sn_fbx_swap_inherit(inherit >= 0 && inherit <= SN_INHERIT_NO_SCALE ? (int)inherit : 0);
    return true;
}

static sn_trs read_geometric(const sn_fbx_object *model) {
    sn_vec3 zero = sn_v3(0, 0, 0);
    return (sn_trs){.position = sn_fbx_get_vector(model, "GeometricTranslation", zero),
                    .rotation = sn_euler_to_quat(sn_fbx_get_vector(model, "GeometricRotation", zero), SN_XYZ),
                    .scale = sn_fbx_get_vector(model, "GeometricScaling", sn_v3(1, 1, 1))};
}

static void read_user_properties(sn_fbx_reader *reader, const sn_fbx_object *model, sn_node *node) {
    const sn_fbx_record *properties = sn_fbx_child(model->record, "Properties70");
    for (int i = 0; i < sn_fbx_child_count(properties); i++) {
        sn_property property;
        if (!sn_fbx_read_user_property(reader->arena, properties->children.items[i], &property)) continue;
        const char *key = sn_fbx_property_key(reader->scratch, node->origin, property.name);
        if (sn_map_get_text(&reader->named, key) != SN_NONE) continue;
        sn_map_put_text(reader->scratch, &reader->named, key, node->properties.count);
        SN_PUSH(reader->arena, node->properties, property);
    }
}

static bool is_joint(const sn_fbx_reader *reader, int object) {
    sn_bytes subtype = sn_fbx_subtype(&reader->objects[object]);
    return sn_fbx_spells(subtype, "LimbNode") || sn_fbx_spells(subtype, "Limb") || sn_fbx_spells(subtype, "Root") ||
           sn_fbx_input(reader->graph, object, SN_FBX_SKELETON, NULL) != SN_NONE ||
           sn_fbx_owners(reader->scratch, reader->graph, object, SN_FBX_CLUSTER).count > 0;
}

static sn_unread unread_part(const sn_fbx_reader *reader, int object) {
    sn_int_list parts = sn_fbx_parts(reader->scratch, reader->graph, object, SN_FBX_OTHER);
    for (int i = 0; i < parts.count; i++) {
        const sn_fbx_object *part = &reader->objects[parts.items[i]];
        if (sn_fbx_spells(part->record->name, "Geometry")) return SN_UNREAD_SHAPE;
        if (sn_fbx_spells(sn_fbx_subtype(part), "Light")) return SN_UNREAD_LIGHT;
    }
    return SN_UNREAD_NOTHING;
}

static bool read_node(sn_fbx_reader *reader, int object) {
    if (reader->scene->nodes.count == SN_MAX_NODES)
        return sn_fail(reader->err, SN_ERR_LIMIT, "it has more than %d nodes", SN_MAX_NODES);
    const sn_fbx_object *model = &reader->objects[object];
    sn_node_kind kind = is_joint(reader, object) ? SN_NODE_JOINT : SN_NODE_PLAIN;
    int index = sn_scene_add_node(reader->scene, model->name, SN_NONE, kind);
    reader->meanings[object] = (sn_fbx_meaning){.is_read = true, .index = index};
    sn_node *node = &reader->scene->nodes.items[index];
    node->origin = object;
    node->unread = unread_part(reader, object);
    node->geometric = read_geometric(model);
    node->hidden = sn_fbx_get_number(model, "Visibility", 1) == 0;
    read_user_properties(reader, model, node);
    return read_transform(model, &node->transform, reader->err) || sn_fbx_blame(reader, object);
}

bool sn_fbx_read_nodes(sn_fbx_reader *reader) {
    for (int object = 0; object < reader->graph->objects.count; object++)
        if (reader->objects[object].kind == SN_FBX_MODEL && !read_node(reader, object)) return false;
    for (int i = 0; i < reader->scene->nodes.count; i++) {
        sn_node *node = &reader->scene->nodes.items[i];
        sn_int_list parents = sn_fbx_owners(reader->scratch, reader->graph, node->origin, SN_FBX_MODEL);
        if (parents.count > 0) node->parent = reader->meanings[parents.items[0]].index;
    }
    return sn_hierarchy_check(reader->scratch, reader->scene, reader->err);
}
