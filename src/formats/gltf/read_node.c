/* Reads a node: its transform, custom properties, and what it carries. */
#include "formats/gltf/read.h"

#include "base/text.h"

static bool read_transform(const json_t *record, sn_transform *out, sn_error *err) {
    sn_trs trs = sn_trs_identity();
    if (json_object_get(record, "matrix")) {
        double columns[SN_GLTF_MATRIX_WIDTH] = {0};
        if (!sn_gltf_numbers(record, "matrix", SN_GLTF_MATRIX_WIDTH, columns, err)) return false;
        sn_affine matrix = sn_affine_from_columns(columns);
        trs = sn_affine_to_trs(&matrix);
    }
    if (!sn_gltf_numbers(record, "translation", 3, trs.position.at, err) ||
        !sn_gltf_numbers(record, "rotation", 4, trs.rotation.at, err) ||
        !sn_gltf_numbers(record, "scale", 3, trs.scale.at, err))
        return false;
    for (int order = 0; sn_euler_order_names[order]; order++)
        if (sn_text_equal(json_string_value(sn_gltf_extra(record, SN_GLTF_ORDER_KEY)), sn_euler_order_names[order]))
            out->order = (sn_euler_order)order;
    out->translation = trs.position;
    out->rotation = sn_euler_from_quat(sn_q_unit(trs.rotation), out->order, sn_v3(0, 0, 0));
    out->scale = trs.scale;
    return true;
}

/* False for a value that no property type holds, such as an object. */
static bool read_property(const json_t *value, sn_property *out) {
    if (json_is_boolean(value)) {
        out->type = SN_PROPERTY_BOOL;
        out->value.x = json_is_true(value);
    } else if (json_is_number(value)) {
        out->type = json_is_integer(value) ? SN_PROPERTY_INT : SN_PROPERTY_NUMBER;
        out->value.x = json_number_value(value);
    } else if (json_is_string(value)) {
        out->type = SN_PROPERTY_TEXT;
        out->text = json_string_value(value);
    } else if (sn_gltf_is_floats(value, 3)) {
        out->type = SN_PROPERTY_VECTOR;
        for (int axis = 0; axis < 3; axis++)
            out->value.at[axis] = json_number_value(json_array_get(value, axis));
    } else {
        return false;
    }
    return true;
}

const char *sn_gltf_property_key(sn_arena *arena, int node, const char *name) {
    return sn_text_format(arena, "%d %s", node, name);
}

static void read_properties(sn_gltf_reader *reader, json_t *extras, sn_node *node) {
    for (void *field = json_object_iter(extras); field; field = json_object_iter_next(extras, field)) {
        sn_property property = {.name = json_object_iter_key(field)};
        if (sn_text_starts_with(property.name, SN_GLTF_OWN_PREFIX)) continue;
        if (!read_property(json_object_iter_value(field), &property)) {
            reader->asset->has_unread_extras = true;
            continue;
        }
        const char *key = sn_gltf_property_key(reader->scratch, reader->scene->nodes.count - 1, property.name);
        sn_map_put_text(reader->scratch, &reader->property_places, key, node->properties.count);
        SN_PUSH(reader->arena, node->properties, property);
    }
}

static bool attach_mesh(sn_gltf_reader *reader, const json_t *record, int index, sn_node *node, sn_error *err) {
    const sn_gltf_asset *asset = reader->asset;
    const sn_gltf_mesh *read = &asset->meshes[index];
    node->mesh = read->mesh;
    for (int slot = 0; slot < read->slot_materials.count; slot++) {
        int material = read->slot_materials.items[slot];
        SN_PUSH(reader->arena, node->materials, material == SN_NONE ? NULL : &asset->materials[material]);
    }

    int skin = sn_gltf_int(record, "skin", SN_NONE);
    if (skin != SN_NONE && node->mesh->influence_starts) {
        int joint_count = (int)json_array_size(json_object_get(asset->parts[SN_GLTF_SKINS].items[skin], "joints"));
        if (read->joints_needed > joint_count)
            return sn_fail(err, SN_ERR_INPUT, "its mesh is weighted to joint %d, but skins[%d] has %d joints",
                           read->joints_needed - 1, skin, joint_count);
        node->skin = &asset->skins[skin];
    }

    const json_t *weighted = json_object_get(record, "weights") ? record : asset->parts[SN_GLTF_MESHES].items[index];
    if (node->mesh->morph_count == 0 || !json_object_get(weighted, "weights")) return true;
    double *weights = SN_ARRAY(reader->arena, double, node->mesh->morph_count);
    node->morph_weights = weights;
    return sn_gltf_numbers(weighted, "weights", node->mesh->morph_count, weights, err);
}

bool sn_gltf_read_node(sn_gltf_reader *reader, int index, sn_error *err) {
    const json_t *record = reader->asset->parts[SN_GLTF_NODES].items[index];
    sn_node_kind kind = json_is_true(sn_gltf_extra(record, SN_GLTF_TIP_KEY)) ? SN_NODE_TIP : SN_NODE_PLAIN;
    sn_scene_add_node(reader->scene, sn_gltf_text(record, "name", ""), SN_NONE, kind);
    sn_node *node = SN_LAST(reader->scene->nodes);
    node->origin = sn_gltf_origin(index);
    const json_t *visibility = sn_gltf_extension(record, SN_GLTF_NODE_VISIBILITY);
    node->hidden = json_is_false(json_object_get(visibility, "visible"));
    read_properties(reader, json_object_get(record, "extras"), node);

    int camera = sn_gltf_int(record, "camera", SN_NONE), mesh = sn_gltf_int(record, "mesh", SN_NONE);
    if (camera != SN_NONE) {
        node->camera = &reader->asset->cameras[camera];
        SN_PUSH(reader->scratch, reader->camera_nodes[camera], index);
    }
    return read_transform(record, &node->transform, err) &&
           (mesh == SN_NONE || attach_mesh(reader, record, mesh, node, err));
}
