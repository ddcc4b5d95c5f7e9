#include "engine/info_op.h"

#include "base/map.h"
#include "engine/info_text.h"
#include "formats/document.h"
#include "formats/events_json.h"
#include "formats/space_text.h"
#include "scene/hierarchy.h"

#include <math.h>

static json_t *add_list(json_t *object, const char *key) {
    json_t *list = json_array();
    json_object_set_new(object, key, list);
    return list;
}

json_t *sn_property_to_json(const sn_property *property) {
    switch (property->type) {
    case SN_PROPERTY_BOOL: return json_boolean(property->value.x != 0);
    case SN_PROPERTY_TEXT: return sn_json_text(property->text);
    case SN_PROPERTY_VECTOR:
    case SN_PROPERTY_COLOR: return sn_json_numbers(property->value.at, 3);
    default: return sn_json_number(property->value.x);
    }
}

const char *sn_node_kind_name(const sn_node *node) {
    static const char *const kinds[] = {[SN_NODE_PLAIN] = "node", [SN_NODE_JOINT] = "joint", [SN_NODE_TIP] = "tip"};
    return node->mesh ? "mesh" : node->camera ? "camera" : kinds[node->kind];
}

static void report_nodes(sn_arena *arena, const sn_scene *scene, json_t *result) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    json_t *nodes = add_list(result, "nodes"), *order = add_list(result, "tree_order");
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        json_t *entry = json_pack("{so si si ss sb}", "name", sn_json_text(node->name), "parent", node->parent, "depth",
                                  tree.depth[i], "kind", sn_node_kind_name(node), "hidden", node->hidden);
        json_array_append_new(nodes, entry);
        json_array_append_new(order, json_integer(tree.order[i]));
    }
}

static void report_properties(const sn_node *node, json_t *list) {
    for (int i = 0; i < node->properties.count; i++) {
        const sn_property *property = &node->properties.items[i];
        json_array_append_new(list, json_pack("{so so so}", "node", sn_json_text(node->name), "name",
                                              sn_json_text(property->name), "value", sn_property_to_json(property)));
    }
}

static json_t *mesh_to_json(const sn_node *node) {
    const sn_mesh *mesh = node->mesh;
    json_t *entry = json_pack("{so si si si si}", "node", sn_json_text(node->name), "points", mesh->point_count,
                              "faces", mesh->face_count, "uv_sets", mesh->uv_set_count, "skin_joints",
                              node->skin ? node->skin->joint_count : 0);
    json_t *morphs = add_list(entry, "morphs"), *materials = add_list(entry, "materials");
    for (int i = 0; i < mesh->morph_count; i++)
        json_array_append_new(morphs, sn_json_text(mesh->morphs[i].name));
    for (int i = 0; i < node->materials.count; i++)
        if (node->materials.items[i]) json_array_append_new(materials, sn_json_text(node->materials.items[i]->name));
    return entry;
}

static json_t *camera_to_json(const sn_node *node) {
    const sn_camera *camera = node->camera;
    return json_pack("{so so so so sb}", "node", sn_json_text(node->name), "focal_length",
                     sn_json_number(camera->focal_length), "film_width", sn_json_number(camera->film_width),
                     "film_height", sn_json_number(camera->film_height), "orthographic", camera->ortho_height > 0);
}

static json_t *material_to_json(const sn_material *material) {
    json_t *entry =
        json_pack("{so so}", "name", sn_json_text(material->name), "color", sn_json_numbers(material->color.at, 3));
    json_t *textures = add_list(entry, "textures");
    for (int slot = 0; slot < SN_TEXTURE_SLOT_COUNT; slot++) {
        const sn_texture *texture = material->textures[slot];
        if (texture) json_array_append_new(textures, sn_json_text(texture->path ? texture->path : "(embedded)"));
    }
    return entry;
}

static void report_attachments(sn_arena *arena, const sn_scene *scene, json_t *result) {
    json_t *meshes = add_list(result, "meshes"), *materials = add_list(result, "materials");
    json_t *cameras = add_list(result, "cameras"), *properties = add_list(result, "properties");
    sn_map listed_materials = {0};
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        if (node->mesh) json_array_append_new(meshes, mesh_to_json(node));
        if (node->camera) json_array_append_new(cameras, camera_to_json(node));
        report_properties(node, properties);
        for (int slot = 0; slot < node->materials.count; slot++) {
            const sn_material *material = node->materials.items[slot];
            if (!material || sn_map_get_pointer(&listed_materials, material) != SN_NONE) continue;
            sn_map_put_pointer(arena, &listed_materials, material, 0);
            json_array_append_new(materials, material_to_json(material));
        }
    }
}

static void report_characters(const sn_scene *scene, json_t *result) {
    json_t *characters = add_list(result, "humanik");
    for (int i = 0; i < scene->characters.count; i++) {
        const sn_humanik *character = &scene->characters.items[i];
        json_array_append_new(characters, json_pack("{so si sb}", "name", sn_json_text(character->name), "slots",
                                                    character->slots.count, "locked", character->is_locked));
    }
}

static json_t *layer_to_json(const sn_layer *layer) {
    static const char *const blends[] = {
        [SN_BLEND_ADD] = "add", [SN_BLEND_OVERRIDE] = "override", [SN_BLEND_PASS_THROUGH] = "pass-through"};
    json_int_t keys = 0;
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        for (int component = 0; component < SN_COUNT(track->curves); component++)
            keys += track->curves[component] ? track->curves[component]->key_count : 0;
    }
    return json_pack("{so ss so sb si sI}", "name", sn_json_text(layer->name), "mode", blends[layer->blend], "weight",
                     sn_json_number(layer->weight), "muted", layer->muted, "tracks", layer->tracks.count, "keys", keys);
}

static json_t *cut_to_json(const sn_scene *scene, const sn_take *take, const sn_cut *cut) {
    return json_pack("{so so so}", "camera", sn_json_text(scene->nodes.items[cut->camera].name), "time",
                     sn_json_number(sn_ticks_to_seconds(cut->time - take->start)), "frame",
                     sn_json_number(sn_ticks_to_frames(scene->rate, cut->time)));
}

static void report_takes(sn_arena *arena, const sn_scene *scene, json_t *result) {
    sn_events_report(arena, scene, result);
    for (int i = 0; i < scene->takes.count; i++) {
        const sn_take *take = &scene->takes.items[i];
        json_t *entry = json_array_get(json_object_get(result, "takes"), (size_t)i);
        json_object_set_new(entry, "start", sn_json_number(sn_ticks_to_seconds(take->start)));
        json_object_set_new(entry, "stop", sn_json_number(sn_ticks_to_seconds(take->stop)));
        json_object_set_new(entry, "start_frame", json_integer(llround(sn_ticks_to_frames(scene->rate, take->start))));
        json_object_set_new(entry, "end_frame", json_integer(llround(sn_ticks_to_frames(scene->rate, take->stop))));
        json_t *layers = add_list(entry, "layers");
        for (int layer = 0; layer < take->layers.count; layer++)
            json_array_append_new(layers, layer_to_json(&take->layers.items[layer]));
        json_t *cuts = add_list(entry, "cuts");
        for (int cut = 0; cut < take->cuts.count; cut++)
            json_array_append_new(cuts, cut_to_json(scene, take, &take->cuts.items[cut]));
    }
}

static bool run_info(sn_step *step, const void *options, sn_error *err) {
    (void)options;
    (void)err;
    const sn_format *format = step->document->format;
    const sn_scene *scene = step->document->scene;
    const sn_space *space = &scene->space;
    json_object_update_new(step->result,
                           json_pack("{ss? so ss ss ss so}", "format", format ? format->name : NULL, "metres_per_unit",
                                     sn_json_number(space->metres_per_unit), "right", sn_axis_name(space->right), "up",
                                     sn_axis_name(space->up), "front", sn_axis_name(space->front), "fps",
                                     sn_json_number(sn_rate_fps(scene->rate))));
    report_nodes(step->arena, scene, step->result);
    report_attachments(step->arena, scene, step->result);
    report_characters(scene, step->result);
    report_takes(step->arena, scene, step->result);
    return true;
}

const sn_op sn_info_op = {
    .name = "info",
    .summary = "Show what a file holds",
    .help = "Lists the format, units, axes and frame rate, the tree of nodes, meshes with their skins, materials, "
            "cameras, custom properties, HumanIK characters, and takes with their layers, events and camera cuts.",
    .example = "sinew info hero.fbx\n"
               "sinew info walk.glb --json",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .run = run_info,
    .describe = sn_info_describe,
};
