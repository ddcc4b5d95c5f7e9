#include "setpiece/report/costs.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/fbx/lod_groups.h"
#include "scene/hierarchy.h"
#include "scene/track_edit.h"

#include <string.h>

/* Bytes of a vertex. A rigid one has a bone's index; a soft one has four, with their weights. */
enum { POSITION = 12, NORMAL = 12, UV = 8, COLOR = 4, RIGID = 4, SOFT = 12, MORPH_OFFSET = 16 };

/* The versions of one thing. */
typedef struct lod_family {
    bool has[SN_MOST_LODS];
    int64_t triangles[SN_MOST_LODS];
} lod_family;

static int64_t triangles_of(const sn_mesh *mesh) {
    int64_t count = 0;
    for (int face = 0; face < mesh->face_count; face++)
        count += SN_MAX(mesh->face_starts[face + 1] - mesh->face_starts[face] - 2, 0);
    return count;
}

/* Wall_LOD2, LOD2 and Maya's LOD_2 give 2, and `family` the text in front. */
static int lod_in_name(sn_arena *arena, const char *name, const char **family) {
    char *text = sn_text_lower(arena, sn_name_without_namespace(name));
    size_t digits = strlen(text);
    while (digits > 0 && sn_ascii_is_digit(text[digits - 1]))
        digits--;
    size_t word = digits - (digits > 0 && text[digits - 1] == '_');
    if (!text[digits] || word < 3 || memcmp(text + word - 3, "lod", 3) != 0 || (word > 3 && text[word - 4] != '_'))
        return SN_NONE;
    int level = 0;
    for (const char *at = text + digits; *at; at++)
        level = SN_MIN(10 * level + *at - '0', SN_MOST_LODS);
    text[word - 3] = 0;
    *family = text;
    return level;
}

/* A thing with fewer versions than the others goes on showing its last. */
static void add_family(sn_asset_costs *costs, const lod_family *family) {
    int shown = 0;
    while (shown < SN_MOST_LODS - 1 && !family->has[shown])
        shown++;
    for (int level = 0; level < SN_MOST_LODS; level++) {
        if (family->has[level]) shown = level;
        costs->triangles[level] += family->triangles[shown];
    }
}

static void count_triangles(sn_arena *arena, const sn_document *asset, const sn_hierarchy *tree,
                            sn_asset_costs *costs) {
    int *levels = sn_fbx_lod_levels(arena, asset), *family_of = SN_ARRAY(arena, int, tree->count);
    SN_LIST(lod_family) families = {0};
    sn_map by_name = {0};
    SN_PUSH(arena, families, (lod_family){0}); /* what is drawn at any distance */
    for (int place = 0; place < tree->count; place++) {
        int index = tree->order[place], parent = tree->parent[index];
        const sn_node *node = &asset->scene->nodes.items[index];
        const char *name = "";
        if (levels[index] == SN_NONE) levels[index] = lod_in_name(arena, node->name, &name);
        if (levels[index] == SN_NONE) {
            levels[index] = parent == SN_NONE ? 0 : levels[parent];
            family_of[index] = parent == SN_NONE ? 0 : family_of[parent];
        } else if (parent != SN_NONE && family_of[parent] != 0 && levels[parent] == levels[index]) {
            family_of[index] = family_of[parent];
        } else {
            if (!*name) name = sn_text_format(arena, "#%d", parent);
            if (sn_map_get_text(&by_name, name) == SN_NONE) {
                sn_map_put_text(arena, &by_name, name, families.count);
                SN_PUSH(arena, families, (lod_family){0});
            }
            family_of[index] = sn_map_get_text(&by_name, name);
        }
        if (!node->mesh || sn_is_undrawn(node)) continue;
        int level = SN_MIN(levels[index], SN_MOST_LODS - 1);
        families.items[family_of[index]].has[level] = true;
        families.items[family_of[index]].triangles[level] += triangles_of(node->mesh);
        if (family_of[index] != 0) costs->lod_count = SN_MAX(costs->lod_count, level + 1);
    }
    for (int i = 0; i < families.count; i++)
        add_family(costs, &families.items[i]);
}

static void add_floats(sn_buffer *key, const float *values, int corner, int count) {
    for (int i = 0; values && i < count; i++)
        sn_buffer_add(key, &(float){values[(size_t)corner * (size_t)count + (size_t)i] + 0.0F}, sizeof(float));
}

/* A graphics card needs a point once more wherever its normal, UVs, colour or material part. */
static int count_split_vertices(sn_arena *parent, const sn_mesh *mesh) {
    sn_arena *arena = sn_arena_child(parent);
    sn_map seen = {0};
    sn_buffer key = {.arena = arena};
    for (int face = 0; face < mesh->face_count; face++)
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++) {
            const int place[] = {mesh->corner_points[corner], mesh->face_slots ? mesh->face_slots[face] : 0};
            key.size = 0;
            sn_buffer_add(&key, place, sizeof place);
            add_floats(&key, mesh->normals, corner, 3);
            add_floats(&key, mesh->colors, corner, 4);
            for (int set = 0; set < mesh->uv_set_count; set++)
                add_floats(&key, mesh->uv_sets[set].uvs, corner, 2);
            sn_map_put(arena, &seen, (int64_t)(sn_rt_hash_bytes(key.data, key.size) >> 1), 0);
        }
    sn_arena_free(arena);
    return seen.count;
}

static void weigh_meshes(sn_arena *arena, const sn_scene *scene, sn_asset_costs *costs) {
    sn_map seen = {0};
    for (int index = 0; index < scene->nodes.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        const sn_mesh *mesh = node->mesh;
        if (!mesh || sn_is_undrawn(node) || sn_map_get_pointer(&seen, mesh) != SN_NONE) continue;
        sn_map_put_pointer(arena, &seen, mesh, 0);
        int64_t vertices = count_split_vertices(arena, mesh);
        int64_t still = vertices * (POSITION + (mesh->normals ? NORMAL : 0) + (mesh->colors ? COLOR : 0) +
                                    UV * mesh->uv_set_count) +
                        3 * triangles_of(mesh) * (vertices > UINT16_MAX ? 4 : 2);
        costs->is_skinned |= node->skin != NULL;
        costs->still_bytes += still;
        costs->geometry_bytes += still + vertices * (!node->skin ? 0 : costs->census.soft_vertices ? SOFT : RIGID);
        for (int morph = 0; morph < mesh->morph_count; morph++)
            for (int shape = 0; shape < mesh->morphs[morph].shape_count; shape++)
                costs->geometry_bytes += (int64_t)MORPH_OFFSET * mesh->morphs[morph].shapes[shape].count;
    }
}

static void count_bodies(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, sn_asset_costs *costs) {
    unsigned char *moves = sn_scene_moving_channels(arena, scene);
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        if (tree->parent[node] != SN_NONE) moves[node] |= moves[tree->parent[node]];
    }
    for (int i = 0; i < costs->census.bodies.count; i++) {
        const sn_collision_body *body = &costs->census.bodies.items[i];
        costs->animated_bodies += body->bone != SN_NONE && moves[body->bone];
        for (int k = 0; k < body->shapes.count; k++) {
            const sn_collider *shape = &body->shapes.items[k];
            bool is_hull = shape->kind == SN_COLLIDER_HULL;
            if (!is_hull && shape->kind != SN_COLLIDER_MESH) continue;
            *(is_hull ? &costs->hulls : &costs->mesh_shapes) += 1;
            *(is_hull ? &costs->hull_vertices : &costs->mesh_vertices) += shape->shell.point_count;
        }
    }
}

sn_asset_costs sn_asset_costs_of(sn_arena *arena, const sn_document *asset, const sn_pack *pack) {
    sn_asset_costs costs = {sn_asset_census_of(arena, asset->scene)};
    sn_arena *scratch = sn_arena_child(arena);
    sn_hierarchy tree = sn_hierarchy_of(scratch, asset->scene);
    count_triangles(scratch, asset, &tree, &costs);
    weigh_meshes(scratch, asset->scene, &costs);
    count_bodies(scratch, asset->scene, &tree, &costs);
    for (int block = 0; block < SN_PACK_BLOCKS; block++)
        *(block < SN_PACK_BODIES ? &costs.animation_bytes : &costs.collision_bytes) +=
            (int64_t)pack->blocks[block].size;
    for (int clip = 0; clip < pack->clips.count; clip++)
        costs.animation_bytes += (int64_t)pack->clips.items[clip].bytes.size;
    sn_arena_free(scratch);
    return costs;
}
