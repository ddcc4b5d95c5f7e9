/* Joins a mesh's primitives into one sn_mesh, with a slot for each material. */
#include "formats/gltf/read.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "formats/gltf/primitive.h"

#include <limits.h>

/* A primitive and its place in the joined mesh. */
typedef struct mesh_piece {
    sn_gltf_primitive primitive;
    int index, slot, first_point, first_corner;
} mesh_piece;

typedef struct mesh_joiner {
    sn_arena *arena, *scratch;
    sn_mesh *mesh;
    SN_LIST(mesh_piece) pieces;
    bool has_normals, has_colors, has_weights;
} mesh_joiner;

static int slot_of_material(mesh_joiner *joiner, sn_map *slots, sn_int_list *slot_materials, int material) {
    if (sn_map_get(slots, material) == SN_NONE) {
        sn_map_put(joiner->scratch, slots, material, slot_materials->count);
        SN_PUSH(joiner->arena, *slot_materials, material);
    }
    return sn_map_get(slots, material);
}

static bool add_piece(mesh_joiner *joiner, const sn_gltf_asset *asset, const json_t *record, int index, int slot,
                      sn_error *err) {
    sn_mesh *mesh = joiner->mesh;
    mesh_piece added = {
        .index = index, .slot = slot, .first_point = mesh->point_count, .first_corner = mesh->corner_count};
    const sn_gltf_primitive *primitive = &added.primitive;
    if (!sn_gltf_primitive_open(joiner->scratch, asset, record, &added.primitive, err)) return false;
    if (primitive->corner_count > SN_MAX_ARRAY_LENGTH / 4 - mesh->corner_count)
        return sn_fail(err, SN_ERR_LIMIT, "the mesh has more than %d corners", SN_MAX_ARRAY_LENGTH / 4);
    mesh->point_count += primitive->vertices.count;
    mesh->corner_count += primitive->corner_count;
    mesh->uv_set_count = SN_MAX(mesh->uv_set_count, primitive->uv_sets.count);
    joiner->has_normals |= primitive->normals != NULL;
    joiner->has_colors |= primitive->colors != NULL;
    SN_PUSH(joiner->scratch, joiner->pieces, added);
    return true;
}

static bool list_pieces(mesh_joiner *joiner, sn_gltf_asset *asset, const json_t *records, sn_gltf_mesh *out,
                        sn_error *err) {
    sn_map slots = {0};
    out->primitive_slots = SN_ARRAY(joiner->arena, int, json_array_size(records));
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        int morph_count = (int)json_array_size(json_object_get(record, "targets"));
        joiner->mesh->morph_count = SN_MAX(joiner->mesh->morph_count, morph_count);
        joiner->has_weights |= json_object_get(json_object_get(record, "attributes"), "JOINTS_0") != NULL;
        if (!sn_gltf_primitive_has_surface(record)) {
            out->primitive_slots[i] = SN_NONE;
            asset->has_points_or_lines = true;
            continue;
        }
        int slot = slot_of_material(joiner, &slots, &out->slot_materials, sn_gltf_int(record, "material", SN_NONE));
        out->primitive_slots[i] = slot;
        if (joiner->mesh->sealed_by) continue;
        if (!add_piece(joiner, asset, record, (int)i, slot, err)) return sn_fail_in(err, "primitives[%zu]", i);
    }
    return true;
}

static void join_faces(const mesh_joiner *joiner) {
    sn_mesh *mesh = joiner->mesh;
    mesh->face_count = mesh->corner_count / 3;
    float *points = SN_ARRAY_UNSET(joiner->arena, float, 3 * mesh->point_count);
    int *corner_points = SN_ARRAY_UNSET(joiner->arena, int, mesh->corner_count);
    int *face_starts = SN_ARRAY_UNSET(joiner->arena, int, mesh->face_count + 1);
    int *face_slots = SN_ARRAY_UNSET(joiner->arena, int, mesh->face_count);
    for (int i = 0; i < joiner->pieces.count; i++) {
        const mesh_piece *piece = &joiner->pieces.items[i];
        const sn_gltf_primitive *primitive = &piece->primitive;
        for (int point = 0; point < primitive->vertices.count; point++) {
            sn_vec3 position;
            sn_gltf_element(primitive->positions, primitive->vertices.items[point], position.at);
            sn_v3_store(points + 3 * (piece->first_point + point), position);
        }
        for (int corner = 0; corner < primitive->corner_count; corner++) {
            corner_points[piece->first_corner + corner] = piece->first_point + primitive->corners[corner];
            face_slots[(piece->first_corner + corner) / 3] = piece->slot;
        }
        if (piece->slot > 0) mesh->face_slots = face_slots;
    }
    for (int face = 0; face <= mesh->face_count; face++)
        face_starts[face] = 3 * face;
    mesh->points = points;
    mesh->corner_points = corner_points;
    mesh->face_starts = face_starts;
}

/* Writes `width` numbers for each corner of a piece: the attribute's, as far as it has them, and then 1. */
static void spread_to_corners(const mesh_piece *piece, const sn_gltf_accessor *attribute, int width, float *out) {
    const sn_gltf_primitive *primitive = &piece->primitive;
    for (int corner = 0; corner < primitive->corner_count; corner++) {
        double value[4] = {1, 1, 1, 1};
        if (attribute) sn_gltf_element(attribute, primitive->vertices.items[primitive->corners[corner]], value);
        for (int i = 0; i < width; i++)
            out[(piece->first_corner + corner) * width + i] = (float)value[i];
    }
}

/* glTF shades a primitive without normals flat. */
static void set_flat_normals(const sn_mesh *mesh, const mesh_piece *piece, float *normals) {
    for (int first = piece->first_corner; first < piece->first_corner + piece->primitive.corner_count; first += 3) {
        sn_vec3 at[3];
        for (int corner = 0; corner < 3; corner++)
            at[corner] = sn_v3_load(mesh->points + 3 * mesh->corner_points[first + corner]);
        sn_vec3 normal = sn_v3_unit(sn_v3_cross(sn_v3_sub(at[1], at[0]), sn_v3_sub(at[2], at[0])));
        for (int corner = 0; corner < 3; corner++)
            sn_v3_store(normals + 3 * (first + corner), normal);
    }
}

static const float *join_normals(const mesh_joiner *joiner) {
    float *normals = SN_ARRAY_UNSET(joiner->arena, float, 3 * joiner->mesh->corner_count);
    for (int i = 0; i < joiner->pieces.count; i++) {
        const mesh_piece *piece = &joiner->pieces.items[i];
        if (piece->primitive.normals)
            spread_to_corners(piece, piece->primitive.normals, 3, normals);
        else
            set_flat_normals(joiner->mesh, piece, normals);
    }
    return normals;
}

static const float *join_colors(const mesh_joiner *joiner) {
    float *colors = SN_ARRAY_UNSET(joiner->arena, float, 4 * joiner->mesh->corner_count);
    for (int i = 0; i < joiner->pieces.count; i++)
        spread_to_corners(&joiner->pieces.items[i], joiner->pieces.items[i].primitive.colors, 4, colors);
    return colors;
}

static sn_uv_set join_uv_set(const mesh_joiner *joiner, int set) {
    float *uvs = SN_ARRAY_UNSET(joiner->arena, float, 2 * joiner->mesh->corner_count);
    for (int i = 0; i < joiner->pieces.count; i++) {
        const sn_gltf_accessor_list *sets = &joiner->pieces.items[i].primitive.uv_sets;
        spread_to_corners(&joiner->pieces.items[i], set < sets->count ? sets->items[set] : NULL, 2, uvs);
    }
    /* glTF's v falls from the top of the picture. */
    for (int corner = 0; corner < joiner->mesh->corner_count; corner++)
        uvs[2 * corner + 1] = 1 - uvs[2 * corner + 1];
    return (sn_uv_set){sn_text_format(joiner->arena, "TEXCOORD_%d", set), uvs};
}

static const sn_morph_shape *join_shape(const mesh_joiner *joiner, int morph) {
    sn_int_list points = {0};
    SN_LIST(float) offsets = {0};
    for (int i = 0; i < joiner->pieces.count; i++) {
        const sn_gltf_primitive *primitive = &joiner->pieces.items[i].primitive;
        const sn_gltf_accessor *moves = morph < primitive->morphs.count ? primitive->morphs.items[morph] : NULL;
        for (int point = 0; moves && point < primitive->vertices.count; point++) {
            sn_vec3 offset;
            sn_gltf_element(moves, primitive->vertices.items[point], offset.at);
            if (sn_v3_is_zero(offset)) continue;
            SN_PUSH(joiner->scratch, points, joiner->pieces.items[i].first_point + point);
            for (int axis = 0; axis < 3; axis++)
                SN_PUSH(joiner->scratch, offsets, (float)offset.at[axis]);
        }
    }
    sn_morph_shape *shape = SN_NEW(joiner->arena, sn_morph_shape);
    *shape = (sn_morph_shape){1, points.count, SN_COPY(joiner->arena, int, points.items, points.count),
                              SN_COPY(joiner->arena, float, offsets.items, offsets.count)};
    return shape;
}

static const sn_morph *join_morphs(const mesh_joiner *joiner, const json_t *names) {
    sn_morph *morphs = SN_ARRAY(joiner->arena, sn_morph, joiner->mesh->morph_count);
    for (int i = 0; i < joiner->mesh->morph_count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        morphs[i] = (sn_morph){name ? name : sn_text_format(joiner->arena, "Morph%d", i), 1, join_shape(joiner, i)};
    }
    return morphs;
}

typedef SN_LIST(sn_influence) influence_list;

static bool add_influences(sn_arena *arena, const sn_gltf_primitive *primitive, int vertex, influence_list *out,
                           sn_error *err) {
    for (int set = 0; set < primitive->joint_sets.count; set++) {
        double joints[SN_GLTF_SET_SIZE] = {0}, weights[SN_GLTF_SET_SIZE] = {0};
        sn_gltf_element(primitive->joint_sets.items[set], vertex, joints);
        sn_gltf_element(primitive->weight_sets.items[set], vertex, weights);
        for (int i = 0; i < SN_GLTF_SET_SIZE; i++) {
            if (weights[i] <= 0) continue;
            if (joints[i] < 0 || joints[i] >= INT_MAX)
                return sn_fail(err, SN_ERR_INPUT, "vertex %d is weighted to joint %.0f", vertex, joints[i]);
            SN_PUSH(arena, *out, (sn_influence){(int)joints[i], (float)weights[i]});
        }
    }
    return true;
}

static bool adds_up_to_one(const sn_influence *influences, int count) {
    const double rounding = 2e-7; /* for each weight: what Khronos's validator allows */
    float total = 0;
    for (int i = 0; i < count; i++)
        total += influences[i].weight;
    return fabs(total - 1.0) <= rounding * count;
}

static bool join_influences(const mesh_joiner *joiner, sn_gltf_mesh *out, sn_error *err) {
    int *starts = SN_ARRAY(joiner->arena, int, joiner->mesh->point_count + 1);
    influence_list influences = {0};
    SN_RESERVE(joiner->scratch, influences, joiner->mesh->point_count + 1);
    for (int i = 0; i < joiner->pieces.count; i++) {
        const mesh_piece *piece = &joiner->pieces.items[i];
        const sn_gltf_primitive *primitive = &piece->primitive;
        bool normalized = true;
        for (int point = 0; point < primitive->vertices.count; point++) {
            if (!add_influences(joiner->scratch, primitive, primitive->vertices.items[point], &influences, err))
                return sn_fail_in(err, "primitives[%d]", piece->index);
            int first = starts[piece->first_point + point];
            normalized &= adds_up_to_one(influences.items + first, influences.count - first);
            starts[piece->first_point + point + 1] = influences.count;
        }
        if (!normalized && primitive->weight_sets.count > 0)
            SN_PUSH(joiner->arena, out->unnormalized_primitives, piece->index);
    }
    for (int i = 0; i < influences.count; i++)
        out->joints_needed = SN_MAX(out->joints_needed, influences.items[i].joint + 1);
    joiner->mesh->influence_starts = starts;
    joiner->mesh->influences = SN_COPY(joiner->arena, sn_influence, influences.items, influences.count);
    return true;
}

static bool join(mesh_joiner *joiner, sn_gltf_asset *asset, const json_t *record, sn_gltf_mesh *out, sn_error *err) {
    sn_mesh *mesh = joiner->mesh;
    if (!list_pieces(joiner, asset, json_object_get(record, "primitives"), out, err)) return false;
    join_faces(joiner);
    if (joiner->has_normals) mesh->normals = join_normals(joiner);
    if (joiner->has_colors) mesh->colors = join_colors(joiner);
    sn_uv_set *uv_sets = SN_ARRAY(joiner->arena, sn_uv_set, mesh->uv_set_count);
    for (int set = 0; set < mesh->uv_set_count; set++)
        uv_sets[set] = join_uv_set(joiner, set);
    mesh->uv_sets = uv_sets;
    mesh->morphs = join_morphs(joiner, sn_gltf_extra(record, "targetNames"));
    return !joiner->has_weights || join_influences(joiner, out, err);
}

bool sn_gltf_read_mesh(sn_gltf_reader *reader, int index, sn_error *err) {
    const json_t *record = reader->asset->parts[SN_GLTF_MESHES].items[index];
    mesh_joiner joiner = {reader->arena, sn_arena_child(reader->scratch), SN_NEW(reader->arena, sn_mesh)};
    joiner.mesh->name = sn_gltf_text(record, "name", "");
    joiner.mesh->origin = sn_gltf_origin(index);
    if (sn_gltf_mesh_needs_draco(reader->asset, index)) {
        joiner.mesh->sealed_by = SN_GLTF_DRACO;
        sn_notes_add(reader->notes, SN_NOTE_WARNING,
                     "sinew cannot read meshes in " SN_GLTF_DRACO "; it can only keep them as they are, in glTF");
    }
    reader->asset->meshes[index].mesh = joiner.mesh;
    bool ok = join(&joiner, reader->asset, record, &reader->asset->meshes[index], err);
    sn_arena_free(joiner.scratch);
    return ok;
}
