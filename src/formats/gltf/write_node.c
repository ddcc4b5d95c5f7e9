/* Writes each node's own fields: name, transform, custom properties and camera. */
#include "formats/gltf/write.h"

#include "base/text.h"
#include "formats/gltf/gltf.h"
#include "scene/compare.h"

#define STRAIGHT_AIM 1e-7 /* radians */
#define LARGEST_INTEGER 0x1p53

static int add_node_record(sn_gltf_writer *writer, int parent) {
    int record = sn_gltf_add(&writer->draft, SN_GLTF_NODES, json_object());
    SN_LAST(writer->draft.parts[SN_GLTF_NODES])->fate = SN_GLTF_KEEP;
    SN_PUSH(writer->arena, writer->parent_records, parent);
    return record;
}

/* A copy of a node has the same origin as the node, and counts as new. */
static void assign_records(sn_gltf_writer *writer) {
    const sn_scene *scene = writer->scene;
    sn_gltf_entry_list *entries = &writer->draft.parts[SN_GLTF_NODES];
    writer->nodes_before = SN_ARRAY(writer->arena, const sn_node *, entries->count);
    for (int i = 0; i < writer->before->nodes.count; i++) {
        const sn_node *node = &writer->before->nodes.items[i];
        writer->nodes_before[sn_gltf_record_of(writer->asset, SN_GLTF_NODES, node->origin)] = node;
    }
    for (int record = 0; record < entries->count; record++) {
        entries->items[record].fate = SN_GLTF_REMOVE;
        SN_PUSH(writer->arena, writer->parent_records, SN_NONE);
    }
    writer->node_records = SN_ARRAY_UNSET(writer->arena, int, scene->nodes.count);
    for (int i = 0; i < scene->nodes.count; i++) {
        int record = sn_gltf_record_of(writer->asset, SN_GLTF_NODES, scene->nodes.items[i].origin);
        if (record == SN_NONE || !writer->nodes_before[record] || entries->items[record].fate == SN_GLTF_KEEP)
            record = add_node_record(writer, SN_NONE);
        entries->items[record].fate = SN_GLTF_KEEP;
        writer->node_records[i] = record;
    }
    for (int i = 0; i < scene->nodes.count; i++) {
        int parent = scene->nodes.items[i].parent;
        if (parent != SN_NONE) writer->parent_records.items[writer->node_records[i]] = writer->node_records[parent];
    }
}

/* The trip through Euler angles leaves a trace where a component should be 0. */
static void set_rotation(json_t *record, sn_quat rotation) {
    const double noise = 1e-15;
    sn_quat identity = sn_q_identity();
    rotation = sn_q_nearest(sn_q_unit(rotation), identity);
    for (int i = 0; i < 4; i++)
        rotation.at[i] = fabs(rotation.at[i]) < noise ? 0 : sn_clamp(rotation.at[i], -1, 1);
    sn_gltf_set_numbers(record, "rotation", rotation.at, identity.at, 4);
}

static void set_vector(json_t *record, const char *key, sn_vec3 vector, double usual) {
    sn_gltf_set_numbers(record, key, vector.at, sn_v3(usual, usual, usual).at, 3);
}

/* Leaves alone what equals `before`, which may be NULL. */
static void set_transform(json_t *record, const sn_transform *now, const sn_transform *before) {
    if (before && sn_transform_equal(now, before)) return;
    if (json_object_del(record, "matrix") == 0) before = NULL;
    if (!before || !sn_v3_equal(now->translation, before->translation))
        set_vector(record, "translation", now->translation, 0);
    if (!before || !sn_v3_equal(now->rotation, before->rotation) || now->order != before->order)
        set_rotation(record, sn_euler_to_quat(now->rotation, now->order));
    if (!before || !sn_v3_equal(now->scale, before->scale)) set_vector(record, "scale", now->scale, 1);
}

void sn_gltf_unfold_matrix(sn_gltf_writer *writer, int node) {
    json_t *record = sn_gltf_node_record(writer, node);
    if (json_object_get(record, "matrix")) set_transform(record, &writer->scene->nodes.items[node].transform, NULL);
}

int sn_gltf_add_helper_node(sn_gltf_writer *writer, const char *name, int parent, const sn_trs *trs) {
    int index = add_node_record(writer, parent);
    json_t *record = sn_gltf_edit(&writer->draft, SN_GLTF_NODES, index);
    sn_gltf_set_name(record, name);
    set_vector(record, "translation", trs->position, 0);
    set_rotation(record, trs->rotation);
    set_vector(record, "scale", trs->scale, 1);
    return index;
}

static json_t *property_value(const sn_property *property) {
    double number = property->value.x;
    switch (property->type) {
    case SN_PROPERTY_BOOL: return json_boolean(number != 0);
    case SN_PROPERTY_INT: return fabs(number) <= LARGEST_INTEGER ? json_integer(llround(number)) : json_real(number);
    case SN_PROPERTY_NUMBER: return json_real(number);
    case SN_PROPERTY_TEXT: return sn_json_text(property->text ? property->text : "");
    default: return sn_json_numbers(property->value.at, 3);
    }
}

/* Extras that are no properties, such as objects, stay. */
static void set_properties(sn_arena *arena, json_t *record, const sn_node *node, const sn_node *before) {
    int count_before = before ? before->properties.count : 0;
    sn_map places_before = {0};
    bool *remains = SN_ARRAY(arena, bool, count_before);
    for (int i = 0; i < count_before; i++)
        sn_map_put_text(arena, &places_before, before->properties.items[i].name, i);
    for (int i = 0; i < node->properties.count; i++) {
        const sn_property *property = &node->properties.items[i];
        const char *key = sn_text_valid(arena, property->name);
        int place = before ? sn_map_get_text(&places_before, key) : SN_NONE;
        if (place != SN_NONE) remains[place] = true;
        if (place == SN_NONE || !sn_property_equal(property, &before->properties.items[place]))
            sn_gltf_set_extra(record, key, property_value(property));
    }
    for (int i = 0; i < count_before; i++)
        if (!remains[i]) sn_gltf_set_extra(record, before->properties.items[i].name, NULL);
}

/* A glTF camera looks along its node's -Z. One that is aimed otherwise hangs from a child that is turned to fit,
 * which leaves the node's own axes, keys and children as they are. */
static void set_camera(sn_gltf_writer *writer, int index, const sn_camera *camera) {
    const sn_node *node = &writer->scene->nodes.items[index];
    json_t *holder = sn_gltf_node_record(writer, index);
    sn_gltf_set_int(holder, "camera", SN_NONE);
    if (!node->camera) return;
    if (sn_q_angle(node->camera->aim, sn_q_identity()) > STRAIGHT_AIM) {
        sn_trs turn = sn_trs_identity();
        turn.rotation = node->camera->aim;
        const char *name = sn_text_format(writer->arena, "%s" SN_GLTF_VIEW_SUFFIX, node->name);
        int child = sn_gltf_add_helper_node(writer, name, writer->node_records[index], &turn);
        holder = sn_gltf_edit(&writer->draft, SN_GLTF_NODES, child);
    }
    writer->camera_of_node[index] = sn_gltf_write_camera(writer, camera);
    sn_gltf_set_int(holder, "camera", writer->camera_of_node[index]);
}

void sn_gltf_write_visibility(sn_gltf_writer *writer, int node) {
    json_t *extensions = sn_gltf_object_in(sn_gltf_node_record(writer, node), "extensions");
    sn_gltf_set(sn_gltf_object_in(extensions, SN_GLTF_NODE_VISIBILITY), "visible",
                json_boolean(!writer->scene->nodes.items[node].hidden));
    sn_gltf_use_extension(&writer->draft, SN_GLTF_NODE_VISIBILITY);
}

/* Keys drive a camera record, not a node. So a node that zooms gets a copy of a camera that others share. */
static const sn_camera **own_cameras(const sn_gltf_writer *writer) {
    const sn_scene *scene = writer->scene;
    const sn_camera **cameras = SN_ARRAY(writer->arena, const sn_camera *, scene->nodes.count);
    sn_map users = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_camera *camera = cameras[node] = scene->nodes.items[node].camera;
        if (camera) sn_map_put_pointer(writer->arena, &users, camera, sn_map_get_pointer(&users, camera) + 1);
    }
    for (int take = 0; take < scene->takes.count; take++) {
        const sn_layer *layer = scene->takes.items[take].layers.items;
        for (int i = 0; i < layer->tracks.count; i++) {
            const sn_camera **camera = &cameras[layer->tracks.items[i].node];
            if (layer->tracks.items[i].channel == SN_CHANNEL_LENS && *camera && sn_map_get_pointer(&users, *camera) > 0)
                *camera = SN_COPY(writer->arena, sn_camera, *camera, 1);
        }
    }
    return cameras;
}

static void write_node(sn_gltf_writer *writer, int index, const sn_camera *camera) {
    const sn_node *node = &writer->scene->nodes.items[index], *before = sn_gltf_node_before(writer, index);
    json_t *record = sn_gltf_node_record(writer, index);
    if (!before || !sn_text_equal(node->name, before->name)) sn_gltf_set_name(record, node->name);
    set_transform(record, &node->transform, before ? &before->transform : NULL);
    set_properties(writer->arena, record, node, before);
    sn_euler_order order = node->transform.order;
    sn_gltf_set_extra(record, SN_GLTF_ORDER_KEY, order == SN_XYZ ? NULL : json_string(sn_euler_order_names[order]));
    sn_gltf_set_extra(record, SN_GLTF_TIP_KEY, node->kind == SN_NODE_TIP ? json_true() : NULL);
    writer->camera_of_node[index] = camera ? sn_gltf_int(record, "camera", SN_NONE) : SN_NONE;
    if (!before || camera != before->camera) set_camera(writer, index, camera);
    if (node->hidden != (before && before->hidden)) sn_gltf_write_visibility(writer, index);
}

void sn_gltf_write_nodes(sn_gltf_writer *writer) {
    assign_records(writer);
    const sn_camera **cameras = own_cameras(writer);
    writer->camera_of_node = SN_ARRAY_UNSET(writer->arena, int, writer->scene->nodes.count);
    for (int i = 0; i < writer->scene->nodes.count; i++)
        write_node(writer, i, cameras[i]);
}
