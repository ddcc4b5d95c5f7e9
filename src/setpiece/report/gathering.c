#include "setpiece/report/report.h"

#include "base/path.h"
#include "base/relative_path.h"
#include "base/sort.h"
#include "base/text.h"
#include "formats/document.h"
#include "setpiece/report/costs.h"
#include "setpiece/report/pictures.h"

#include <libdeflate.h>

typedef struct asset {
    const char *name; /* NULL until it has been met */
    sn_asset_costs costs;
    unsigned stills; /* the static models that some instance swaps to */
    sn_int_list textures;
    int count; /* within the part that is being summed */
} asset;

typedef struct texture {
    const char *name, *checksum;
    sn_picture_facts facts;
    sn_int_list users;
    int summed_in; /* the serial of the latest sum that holds it */
} texture;

typedef struct gathering {
    const sn_level *level;
    sn_arena *arena;
    asset *assets; /* one for each pack */
    sn_int_list met;
    SN_LIST(texture) textures;
    sn_map texture_by_key;
    int sums;
} gathering;

static const char *name_in_level(const gathering *g, const char *path) {
    return sn_path_relative(g->arena, g->level->packing.folder, path);
}

/* A reader looks only in its file's folder, and a level's assets often share one of textures beside theirs. */
static sn_bytes find_image(const gathering *g, const asset *user, const sn_texture *stated) {
    const sn_host *host = g->level->step->host;
    if (stated->image.size > 0 || !stated->path) return stated->image;
    const char *path =
        sn_path_normalize(g->arena, sn_path_join(g->arena, sn_path_folder(g->arena, user->name), stated->path));
    sn_bytes image;
    sn_error unread;
    return host->read_beside(host->self, g->level->path, path, &image, &unread) ? image : (sn_bytes){0};
}

static void add_texture(gathering *g, int pack, const sn_material *material, const sn_texture *stated) {
    sn_bytes image = find_image(g, &g->assets[pack], stated);
    texture made = {stated->path ? sn_path_name(stated->path) : sn_text_format(g->arena, "(in %s)", material->name)};
    if (image.size > 0)
        made.checksum = sn_text_format(g->arena, "%08x", (unsigned)libdeflate_crc32(0, image.data, image.size));
    const char *key = sn_text_format(g->arena, "%s/%zu/%s", made.checksum ? made.checksum : "", image.size, made.name);
    if (sn_map_get_text(&g->texture_by_key, key) == SN_NONE) {
        made.facts = sn_picture_facts_of(g->arena, made.name, image);
        if (!made.facts.format)
            sn_notes_add(g->level->step->notes, SN_NOTE_WARNING, "%s: its texture %s %s, and counts for no memory",
                         g->assets[pack].name, made.name, image.size ? "is of an unknown format" : "was not found");
        sn_map_put_text(g->arena, &g->texture_by_key, key, g->textures.count);
        SN_PUSH(g->arena, g->textures, made);
    }
    int index = sn_map_get_text(&g->texture_by_key, key);
    sn_int_list *users = &g->textures.items[index].users; /* NOLINT(*NullDereference): the map names what is listed */
    if (users->count > 0 && *SN_LAST(*users) == pack) return;
    SN_PUSH(g->arena, *users, pack);
    SN_PUSH(g->arena, g->assets[pack].textures, index);
}

static bool meet_asset(gathering *g, int index, sn_error *err) {
    const sn_host *host = g->level->step->host;
    const sn_pack *pack = &g->level->packs.items[index];
    if (!host->progress(host->self, (double)g->met.count / g->level->packs.count, err)) return false;
    const sn_document *document = host->open(host->self, pack->path, err);
    if (!document) return false;
    asset *it = &g->assets[index];
    *it = (asset){name_in_level(g, pack->path), sn_asset_costs_of(g->arena, document, pack)};
    SN_PUSH(g->arena, g->met, index);
    sn_map seen = {0};
    for (int i = 0; i < it->costs.census.materials.count; i++)
        for (int slot = 0; slot < SN_TEXTURE_SLOT_COUNT; slot++) {
            const sn_material *material = it->costs.census.materials.items[i];
            const sn_texture *stated = material->textures[slot];
            if (!stated || sn_map_get_pointer(&seen, stated) != SN_NONE) continue;
            sn_map_put_pointer(g->arena, &seen, stated, 0);
            add_texture(g, index, material, stated);
        }
    return true;
}

static int64_t bytes_of_stills(const asset *it) {
    return it->costs.still_bytes * (((it->stills & SN_RT_HAS_PRE) != 0) + ((it->stills & SN_RT_HAS_POST) != 0));
}

static int64_t bytes_of(const asset *it) {
    return it->costs.geometry_bytes + bytes_of_stills(it) + it->costs.animation_bytes + it->costs.collision_bytes;
}

static void put(json_t *row, const char *key, int64_t number) {
    json_object_set_new(row, key, json_integer(number));
}

/* Instances share their asset's memory, so that counts once. */
static json_t *sum_of(gathering *g, int first, int end, json_t *row) {
    sn_int_list used = {0};
    int64_t timelines = 0, animations = 0, emitters = 0, triangles = 0, bones = 0, bodies = 0, bytes = 0, pictures = 0;
    g->sums++;
    for (int node = first; node < end; node++) {
        const sn_level_node *it = &g->level->nodes.items[node];
        timelines += it->thing == SN_RT_TIMELINE;
        emitters += it->thing == SN_RT_ENTRY && it->kind == SN_RT_EMITTER;
        if (it->pack != SN_NONE && g->assets[it->pack].count++ == 0) SN_PUSH(g->arena, used, it->pack);
    }
    json_t *uses = json_object();
    for (int i = 0; i < used.count; i++) {
        asset *it = &g->assets[used.items[i]];
        animations += it->count;
        triangles += it->count * it->costs.triangles[0];
        bones += (int64_t)it->count * g->level->packs.items[used.items[i]].joints.count;
        bodies += (int64_t)it->count * it->costs.census.bodies.count;
        bytes += bytes_of(it);
        for (int k = 0; k < it->textures.count; k++) {
            texture *picture = &g->textures.items[it->textures.items[k]];
            pictures += picture->summed_in == g->sums ? 0 : picture->facts.memory;
            picture->summed_in = g->sums;
        }
        put(uses, sn_text_valid(g->arena, it->name), it->count);
        it->count = 0;
    }
    const char *const keys[] = {"timelines", "animations", "emitters",    "triangles",
                                "bones",     "bodies",     "asset_bytes", "texture_bytes"};
    const int64_t sums[] = {timelines, animations, emitters, triangles, bones, bodies, bytes, pictures};
    for (int i = 0; i < SN_COUNT(keys); i++)
        put(row, keys[i], sums[i]);
    json_object_set_new(row, "uses", uses);
    return row;
}

static json_t *instance_row(const asset *it, const sn_pack *pack) {
    const sn_asset_costs *costs = &it->costs;
    const sn_asset_census *census = &costs->census;
    json_t *row = json_pack("{so si}", "file", sn_json_text(it->name), "count", it->count), *lods = json_array();
    for (int level = 0; level < costs->lod_count; level++)
        json_array_append_new(lods, json_integer(costs->triangles[level]));
    put(row, "triangles", costs->triangles[0]);
    put(row, "total_triangles", it->count * costs->triangles[0]);
    json_object_update_new(
        row, json_pack("{so si si si ss so}", "lod_triangles", lods, "vertices", census->vertices, "materials",
                       census->materials.count, "bones", pack->joints.count, "binding",
                       census->soft_vertices ? "soft"
                       : costs->is_skinned   ? "rigid"
                                             : "none",
                       "soft_percent",
                       sn_json_number(round(1e4 * census->soft_vertices / SN_MAX(census->vertices, 1)) / 100)));
    put(row, "geometry_bytes", costs->geometry_bytes);
    put(row, "pre_post_bytes", bytes_of_stills(it));
    put(row, "animation_bytes", costs->animation_bytes);
    put(row, "collision_bytes", costs->collision_bytes);
    put(row, "bytes", bytes_of(it));
    return row;
}

static json_t *body_row(const asset *it) {
    const sn_asset_costs *costs = &it->costs;
    return json_pack("{so si si sI si si si si si si}", "file", sn_json_text(it->name), "count", it->count, "bodies",
                     costs->census.bodies.count, "total_bodies", (json_int_t)it->count * costs->census.bodies.count,
                     "animated", costs->animated_bodies, "shapes", costs->census.shapes, "hulls", costs->hulls,
                     "hull_vertices", costs->hull_vertices, "mesh_shapes", costs->mesh_shapes, "mesh_vertices",
                     costs->mesh_vertices);
}

static json_t *texture_row(const gathering *g, const texture *it) {
    json_t *users = json_array();
    int count = 0;
    for (int i = 0; i < it->users.count; i++) {
        json_array_append_new(users, sn_json_text(g->assets[it->users.items[i]].name));
        count += g->assets[it->users.items[i]].count;
    }
    bool is_known = it->facts.format != NULL;
    return json_pack("{so si so so so sI so so}", "file", sn_json_text(it->name), "count", count, "width",
                     is_known ? json_integer(it->facts.width) : json_null(), "height",
                     is_known ? json_integer(it->facts.height) : json_null(), "format",
                     sn_json_text(is_known       ? it->facts.format
                                  : it->checksum ? "unknown"
                                                 : "missing"),
                     "bytes", (json_int_t)it->facts.memory, "crc32", sn_json_text(it->checksum), "users", users);
}

typedef struct ranked {
    json_t *row;
    json_int_t weight;
    size_t place;
} ranked;

static int by_weight(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : (a->place > b->place) - (a->place < b->place);
}

static json_t *heaviest_first(sn_arena *arena, json_t *rows, const char *key) {
    size_t count = json_array_size(sn_json_own(arena, rows));
    ranked *order = SN_ARRAY(arena, ranked, count);
    for (size_t i = 0; i < count; i++)
        order[i] =
            (ranked){json_array_get(rows, i), json_integer_value(json_object_get(json_array_get(rows, i), key)), i};
    sn_sort(order, count, sizeof *order, by_weight);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, order[i].row);
    return sorted;
}

static void add_asset_tables(gathering *g, int first, int end, json_t *report) {
    json_t *instances = json_array(), *textures = json_array(), *bodies = json_array();
    for (int node = first; node < end; node++)
        if (g->level->nodes.items[node].pack != SN_NONE) g->assets[g->level->nodes.items[node].pack].count++;
    for (int i = 0; i < g->met.count; i++) {
        const asset *it = &g->assets[g->met.items[i]];
        json_array_append_new(instances, instance_row(it, &g->level->packs.items[g->met.items[i]]));
        if (it->costs.census.bodies.count > 0) json_array_append_new(bodies, body_row(it));
    }
    for (int i = 0; i < g->textures.count; i++)
        json_array_append_new(textures, texture_row(g, &g->textures.items[i]));
    json_object_set_new(report, "instances", heaviest_first(g->arena, instances, "total_triangles"));
    json_object_set_new(report, "textures", heaviest_first(g->arena, textures, "bytes"));
    json_object_set_new(report, "bodies", heaviest_first(g->arena, bodies, "total_bodies"));
}

bool sn_report_gather(const sn_level *level, int top, json_t *report, sn_error *err) {
    gathering g = {level, level->step->arena, SN_ARRAY(level->step->arena, asset, level->packs.count)};
    const sn_level_node *nodes = level->nodes.items;
    int first = top + 1, end = top == SN_NONE ? level->nodes.count : nodes[top].end;
    for (int node = first; node < end; node++)
        if (nodes[node].pack != SN_NONE && !g.assets[nodes[node].pack].name && !meet_asset(&g, nodes[node].pack, err))
            return false;
    for (int node = 0; node < level->nodes.count; node++)
        if (nodes[node].pack != SN_NONE) g.assets[nodes[node].pack].stills |= nodes[node].flags;

    json_t *parts = json_array();
    json_object_set_new(report, "totals", sum_of(&g, first, end, json_object()));
    json_object_set_new(report, "setpieces", parts);
    for (int node = first; node < end; node++) {
        const sn_level_node *it = &nodes[node];
        if (it->thing != SN_RT_SETPIECE && it->thing != SN_RT_TIMELINE) continue;
        json_t *row =
            json_pack("{so so ss so}", "path", sn_json_text(it->path), "parent",
                      sn_json_text(it->parent == SN_NONE ? "" : nodes[it->parent].path), "kind", sn_level_kind_name(it),
                      "file", sn_json_text(it->file ? name_in_level(&g, it->file) : NULL));
        json_array_append_new(parts, sum_of(&g, node + 1, it->end, row));
    }
    add_asset_tables(&g, first, end, report);
    return true;
}
