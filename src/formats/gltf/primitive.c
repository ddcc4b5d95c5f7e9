#include "formats/gltf/primitive.h"

#include "base/text.h"

#include <limits.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

typedef struct primitive_opener {
    sn_arena *arena;
    const sn_gltf_asset *asset;
    int vertex_count;
    sn_error *err;
} primitive_opener;

bool sn_gltf_primitive_has_surface(const json_t *record) {
    int mode = sn_gltf_int(record, "mode", TRIANGLES);
    return (mode == SN_NONE || mode >= TRIANGLES) && json_object_get(json_object_get(record, "attributes"), "POSITION");
}

/* Gives NULL for an attribute that is absent. */
static bool open_attribute(const primitive_opener *opener, const json_t *attributes, const char *name, int width,
                           const sn_gltf_accessor **out) {
    *out = NULL;
    if (!json_object_get(attributes, name)) return true;
    *out = sn_gltf_accessor_in(opener->asset, attributes, name, width, opener->err);
    if (!*out) return false;
    return (*out)->count == opener->vertex_count ||
           sn_fail(opener->err, SN_ERR_INPUT, "\"%s\" has %d elements for %d vertices", name, (*out)->count,
                   opener->vertex_count);
}

static bool open_sets(const primitive_opener *opener, const json_t *attributes, const char *prefix, int width,
                      sn_gltf_accessor_list *sets) {
    for (;;) {
        const char *name = sn_text_format(opener->arena, "%s_%d", prefix, sets->count);
        const sn_gltf_accessor *set = NULL;
        if (!open_attribute(opener, attributes, name, width, &set)) return false;
        if (!set) return true;
        SN_PUSH(opener->arena, *sets, set);
    }
}

static bool open_attributes(const primitive_opener *opener, const json_t *attributes, sn_gltf_primitive *out) {
    int colors = sn_gltf_int(attributes, "COLOR_0", SN_NONE);
    int color_width = colors != SN_NONE && opener->asset->accessors[colors].width == 3 ? 3 : 4;
    if (!open_attribute(opener, attributes, "NORMAL", 3, &out->normals) ||
        !open_attribute(opener, attributes, "COLOR_0", color_width, &out->colors) ||
        !open_sets(opener, attributes, "TEXCOORD", 2, &out->uv_sets) ||
        !open_sets(opener, attributes, "JOINTS", SN_GLTF_SET_SIZE, &out->joint_sets) ||
        !open_sets(opener, attributes, "WEIGHTS", SN_GLTF_SET_SIZE, &out->weight_sets))
        return false;
    return out->joint_sets.count == out->weight_sets.count ||
           sn_fail(opener->err, SN_ERR_INPUT, "it has %d sets of JOINTS but %d of WEIGHTS", out->joint_sets.count,
                   out->weight_sets.count);
}

static bool open_morphs(const primitive_opener *opener, const json_t *targets, sn_gltf_primitive *out) {
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const sn_gltf_accessor *offsets = NULL;
        if (!open_attribute(opener, json_array_get(targets, i), "POSITION", 3, &offsets))
            return sn_fail_in(opener->err, "targets[%zu]", i);
        SN_PUSH(opener->arena, out->morphs, offsets);
    }
    return true;
}

/* Where in the run of indices a triangle's corner is. Every other triangle of a strip is turned over. */
static int corner_position(int mode, int triangle, int corner) {
    if (mode == TRIANGLE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == TRIANGLE_STRIP) return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static bool open_triangles(const primitive_opener *opener, const json_t *record, sn_gltf_primitive *out) {
    int mode = sn_gltf_int(record, "mode", TRIANGLES);
    if (mode == SN_NONE || mode > TRIANGLE_FAN) return sn_fail(opener->err, SN_ERR_INPUT, "\"mode\" is unknown");
    const sn_gltf_accessor *indices = NULL;
    if (json_object_get(record, "indices")) {
        indices = sn_gltf_accessor_in(opener->asset, record, "indices", 1, opener->err);
        if (!indices) return false;
    }
    int length = indices ? indices->count : opener->vertex_count;
    out->corner_count = 3 * (mode == TRIANGLES ? length / 3 : SN_MAX(length - 2, 0));
    out->corners = SN_ARRAY_UNSET(opener->arena, int, out->corner_count);
    for (int corner = 0; corner < out->corner_count; corner++) {
        int position = corner_position(mode, corner / 3, corner % 3);
        double vertex = indices ? sn_gltf_scalar(indices, position) : position;
        if (vertex < 0 || vertex >= opener->vertex_count)
            return sn_fail(opener->err, SN_ERR_INPUT, "index %d names vertex %.0f, but there are %d", position, vertex,
                           opener->vertex_count);
        out->corners[corner] = (int)vertex;
    }
    return true;
}

static void list_used_vertices(sn_arena *arena, sn_gltf_primitive *primitive) {
    if (primitive->corner_count == 0) return;
    int lowest = INT_MAX, highest = 0;
    for (int corner = 0; corner < primitive->corner_count; corner++) {
        lowest = SN_MIN(lowest, primitive->corners[corner]);
        highest = SN_MAX(highest, primitive->corners[corner]);
    }
    int span = highest - lowest + 1;
    int *places = SN_ARRAY(arena, int, span);
    for (int corner = 0; corner < primitive->corner_count; corner++)
        places[primitive->corners[corner] - lowest] = 1;
    for (int i = 0; i < span; i++) {
        if (!places[i]) continue;
        places[i] = primitive->vertices.count;
        SN_PUSH(arena, primitive->vertices, lowest + i);
    }
    for (int corner = 0; corner < primitive->corner_count; corner++)
        primitive->corners[corner] = places[primitive->corners[corner] - lowest];
}

bool sn_gltf_primitive_open(sn_arena *arena, const sn_gltf_asset *asset, const json_t *record, sn_gltf_primitive *out,
                            sn_error *err) {
    const json_t *attributes = json_object_get(record, "attributes");
    *out = (sn_gltf_primitive){.positions = sn_gltf_accessor_in(asset, attributes, "POSITION", 3, err)};
    if (!out->positions) return false;
    primitive_opener opener = {arena, asset, out->positions->count, err};
    if (!open_attributes(&opener, attributes, out) || !open_morphs(&opener, json_object_get(record, "targets"), out) ||
        !open_triangles(&opener, record, out))
        return false;
    list_used_vertices(arena, out);
    return true;
}
