#include "setpiece/asset/census.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

enum { BODIES_VERSION = 1 };

static int count_soft(const sn_mesh *mesh) {
    int count = 0;
    for (int point = 0; mesh->influence_starts && point < mesh->point_count; point++) {
        int bones = 0;
        for (int i = mesh->influence_starts[point]; i < mesh->influence_starts[point + 1]; i++)
            bones += mesh->influences[i].weight > 0;
        count += bones > 1;
    }
    return count;
}

sn_asset_census sn_asset_census_of(sn_arena *arena, const sn_scene *scene) {
    sn_asset_census census = {.bodies = sn_bodies_of(arena, scene)};
    sn_map seen = {0};
    for (const sn_node *node = scene->nodes.items; node && node < scene->nodes.items + scene->nodes.count; node++) {
        census.bones += node->kind == SN_NODE_JOINT;
        if (!node->mesh || sn_is_undrawn(node)) continue;
        census.vertices += node->mesh->point_count;
        census.soft_vertices += node->skin ? count_soft(node->mesh) : 0;
        for (int face = 0; face < node->mesh->face_count; face++)
            census.triangles += SN_MAX(node->mesh->face_starts[face + 1] - node->mesh->face_starts[face] - 2, 0);
        for (int i = 0; i < node->materials.count; i++) {
            const sn_material *material = node->materials.items[i];
            if (!material || sn_map_get_pointer(&seen, material) != SN_NONE) continue;
            sn_map_put_pointer(arena, &seen, material, 0);
            SN_PUSH(arena, census.materials, material);
        }
    }
    for (int i = 0; i < census.bodies.count; i++)
        census.shapes += census.bodies.items[i].shapes.count;
    return census;
}

bool sn_clip_has_prefix(const sn_take *take, const char *prefix) {
    const char *bar = strrchr(take->name, '|');
    return sn_text_starts_with(take->name, prefix) || (bar && sn_text_starts_with(bar + 1, prefix));
}

bool sn_clip_is_idle(const sn_take *take) {
    return sn_clip_has_prefix(take, SN_IDLE_PREFIX);
}

void sn_asset_census_to_json(const sn_asset_census *census, const sn_scene *scene, json_t *out) {
    json_t *joints = json_array(), *materials = json_array(), *clips = json_array();
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].kind == SN_NODE_JOINT)
            json_array_append_new(joints, sn_json_text(scene->nodes.items[node].name));
    for (int i = 0; i < census->materials.count; i++)
        json_array_append_new(materials, sn_json_text(census->materials.items[i]->name));
    for (const sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++)
        json_array_append_new(clips, json_pack("{so so sb}", "name", sn_json_text(take->name), "seconds",
                                               sn_json_number(sn_ticks_to_seconds(take->stop - take->start)), "loops",
                                               sn_clip_is_idle(take)));
    json_object_update_new(out, json_pack("{si si si si si si so so so}", "bones", census->bones, "vertices",
                                          census->vertices, "soft_vertices", census->soft_vertices, "triangles",
                                          census->triangles, "bodies", census->bodies.count, "shapes", census->shapes,
                                          "joints", joints, "materials", materials, "clips", clips));
}

/* To a micrometre, which is finer than the mesh that they come from. */
static json_t *rounded(const double *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, sn_json_number(round(values[i] * 1e6) / 1e6 + 0.0));
    return list;
}

static json_t *shape_to_json(const sn_collider *shape) {
    json_t *entry = json_pack("{ss so so}", "kind", sn_collider_names[shape->kind], "position",
                              rounded(shape->position.at, 3), "rotation", rounded(shape->rotation.at, 4));
    if (shape->kind < SN_COLLIDER_HULL) {
        json_object_set_new(entry, "size",
                            rounded(shape->size.at, shape->kind == SN_COLLIDER_BOX       ? 3
                                                    : shape->kind == SN_COLLIDER_CAPSULE ? 2
                                                                                         : 1));
        return entry;
    }
    json_t *points = json_array(), *triangles = json_array();
    for (int i = 0; i < shape->shell.point_count; i++)
        json_array_append_new(points, rounded(shape->shell.points[i].at, 3));
    for (const int *at = shape->shell.corners; at < shape->shell.corners + 3 * shape->shell.triangle_count; at += 3)
        json_array_append_new(triangles, json_pack("[iii]", at[0], at[1], at[2]));
    json_object_update_new(entry, json_pack("{so so}", "points", points, "triangles", triangles));
    return entry;
}

json_t *sn_bodies_to_json(const sn_scene *scene, sn_bodies bodies) {
    json_t *list = json_array();
    for (const sn_collision_body *body = bodies.items; body && body < bodies.items + bodies.count; body++) {
        json_t *shapes = json_array();
        for (int i = 0; i < body->shapes.count; i++)
            json_array_append_new(shapes, shape_to_json(&body->shapes.items[i]));
        const char *bone = body->bone == SN_NONE ? NULL : scene->nodes.items[body->bone].name;
        json_array_append_new(list, json_pack("{so so so}", "name", sn_json_text(body->name), "bone",
                                              sn_json_text(bone), "shapes", shapes));
    }
    return json_pack("{si so}", "version", BODIES_VERSION, "bodies", list);
}
