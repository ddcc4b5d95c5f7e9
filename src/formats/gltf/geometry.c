#include "formats/gltf/geometry.h"

#include "base/text.h"
#include "formats/gltf/weights.h"
#include "formats/gltf/weld.h"

typedef struct mesh_writer {
    sn_gltf_draft *draft;
    sn_arena *scratch;
    const sn_mesh *mesh;
    sn_gltf_surfaces surfaces;
    sn_gltf_weights weights;
    json_t *primitives;
} mesh_writer;

static void set_numbered(const mesh_writer *out, json_t *attributes, const char *prefix, int set, int accessor) {
    sn_gltf_set_int(attributes, sn_text_format(out->scratch, "%s_%d", prefix, set), accessor);
}

static int add_positions(const mesh_writer *out, const sn_int_list *points) {
    float *positions = SN_ARRAY_UNSET(out->scratch, float, 3 * points->count);
    for (int i = 0; i < 3 * points->count; i++)
        positions[i] = sn_gltf_float(out->mesh->points[3 * points->items[i / 3] + i % 3]);
    return sn_gltf_add_bounded_floats(out->draft, (sn_gltf_floats){positions, points->count, 3, 3},
                                      SN_GLTF_VERTEX_DATA);
}

static int add_column(const mesh_writer *out, const sn_gltf_surface *surface, int start, int width) {
    if (start == SN_NONE) return SN_NONE;
    const float *rows = (const void *)surface->rows.data;
    sn_gltf_floats column = {rows + start, surface->points.count, width, out->surfaces.layout.width};
    return sn_gltf_add_floats(out->draft, column, SN_GLTF_VERTEX_DATA);
}

/* False, and adds nothing, if none of the points has a weight in this set. */
static bool add_weight_set(const mesh_writer *out, const sn_int_list *points, int set, json_t *attributes) {
    enum { SIZE = SN_GLTF_SET_SIZE };
    int *joints = SN_ARRAY_UNSET(out->scratch, int, (size_t)points->count *SIZE);
    float *weights = SN_ARRAY_UNSET(out->scratch, float, (size_t)points->count *SIZE);
    bool any = false;
    for (int i = 0; i < points->count * SIZE; i++) {
        const sn_influence *row = out->weights.influences + (size_t)points->items[i / SIZE] * out->weights.width;
        joints[i] = row[set * SIZE + i % SIZE].joint;
        weights[i] = row[set * SIZE + i % SIZE].weight;
        any |= weights[i] > 0;
    }
    if (!any) return false;
    set_numbered(out, attributes, "JOINTS", set,
                 sn_gltf_add_integers(out->draft, joints, points->count, SIZE, SN_GLTF_VERTEX_DATA));
    set_numbered(
        out, attributes, "WEIGHTS", set,
        sn_gltf_add_floats(out->draft, (sn_gltf_floats){weights, points->count, SIZE, SIZE}, SN_GLTF_VERTEX_DATA));
    return true;
}

static void add_primitive(const mesh_writer *out, const sn_gltf_surface *surface) {
    sn_gltf_layout layout = out->surfaces.layout;
    json_t *primitive = json_object();
    json_array_append_new(out->primitives, primitive);
    json_t *attributes = sn_gltf_object_in(primitive, "attributes");
    sn_gltf_set_int(attributes, "POSITION", add_positions(out, &surface->points));
    sn_gltf_set_int(attributes, "NORMAL", add_column(out, surface, layout.normal, 3));
    sn_gltf_set_int(attributes, "COLOR_0", add_column(out, surface, layout.color, 4));
    for (int set = 0; set < out->mesh->uv_set_count; set++)
        set_numbered(out, attributes, "TEXCOORD", set, add_column(out, surface, layout.uv_sets + 2 * set, 2));
    for (int set = 0; set < out->weights.width / SN_GLTF_SET_SIZE; set++)
        if (!add_weight_set(out, &surface->points, set, attributes)) break;
    sn_gltf_set_int(
        primitive, "indices",
        sn_gltf_add_integers(out->draft, surface->indices.items, surface->indices.count, 1, SN_GLTF_INDEX_DATA));
}

/* Each point's offset at a weight of 1. Of in-betweens, the shape nearest to that weight stands for all. */
static const sn_vec3 *full_offsets(sn_arena *arena, const sn_mesh *mesh, const sn_morph *morph) {
    sn_vec3 *offsets = SN_ARRAY(arena, sn_vec3, mesh->point_count);
    const sn_morph_shape *shape = NULL;
    for (int i = 0; i < morph->shape_count; i++)
        if (!shape || fabs(morph->shapes[i].full_weight - 1) < fabs(shape->full_weight - 1)) shape = &morph->shapes[i];
    for (int i = 0; shape && shape->full_weight != 0 && i < shape->count; i++)
        offsets[shape->points[i]] =
            sn_v3_add_scaled(offsets[shape->points[i]], sn_v3_load(shape->offsets + 3 * i), 1 / shape->full_weight);
    return offsets;
}

static int add_target(sn_gltf_draft *draft, sn_arena *scratch, const sn_int_list *points, const sn_vec3 *offsets) {
    int *places = SN_ARRAY(scratch, int, points->count), moved = 0;
    float *moves = SN_ARRAY(scratch, float, 3 * points->count);
    for (int vertex = 0; vertex < points->count; vertex++) {
        sn_vec3 offset = offsets[points->items[vertex]];
        if (sn_v3_is_zero(offset)) continue;
        for (int axis = 0; axis < 3; axis++)
            moves[3 * moved + axis] = sn_gltf_float(offset.at[axis]);
        places[moved++] = vertex;
    }
    return sn_gltf_add_sparse_vectors(draft, points->count, places, (sn_gltf_floats){moves, SN_MAX(moved, 1), 3, 3});
}

static void add_morph(const mesh_writer *out, const sn_morph *morph) {
    sn_arena *scratch = sn_arena_child(out->scratch);
    const sn_vec3 *offsets = full_offsets(scratch, out->mesh, morph);
    for (int i = 0; i < out->surfaces.list.count; i++) {
        int accessor = add_target(out->draft, scratch, &out->surfaces.list.items[i].points, offsets);
        json_t *targets = sn_gltf_list_in(json_array_get(out->primitives, i), "targets");
        json_array_append_new(targets, json_pack("{si}", "POSITION", accessor));
    }
    sn_arena_free(scratch);
}

static int add_mesh(mesh_writer *out, sn_notes *notes) {
    int index = sn_gltf_add(out->draft, SN_GLTF_MESHES, json_object());
    json_t *record = sn_gltf_edit(out->draft, SN_GLTF_MESHES, index);
    sn_gltf_set_name(record, out->mesh->name);
    out->primitives = sn_gltf_list_in(record, "primitives");
    for (int i = 0; i < out->surfaces.list.count; i++)
        add_primitive(out, &out->surfaces.list.items[i]);
    for (int i = 0; i < out->mesh->morph_count; i++) {
        const sn_morph *morph = &out->mesh->morphs[i];
        add_morph(out, morph);
        json_t *names = sn_gltf_list_in(sn_gltf_object_in(record, "extras"), "targetNames");
        json_array_append_new(names, sn_json_text(morph->name ? morph->name : ""));
        if (morph->shape_count > 1) sn_notes_add(notes, SN_NOTE_DROPPED, "the in-between shapes of morphs");
    }
    return index;
}

sn_gltf_geometry sn_gltf_write_geometry(sn_gltf_writer *writer, const sn_mesh *mesh, int own_joint) {
    mesh_writer out = {&writer->draft, sn_arena_child(writer->arena), mesh};
    out.surfaces = sn_gltf_weld(out.scratch, mesh);
    int *slots = SN_ARRAY(writer->arena, int, out.surfaces.list.count);
    for (int i = 0; i < out.surfaces.list.count; i++)
        slots[i] = out.surfaces.list.items[i].slot;
    sn_gltf_geometry geometry = {SN_NONE, slots};
    if (out.surfaces.list.count > 0) {
        if (own_joint != SN_NONE) out.weights = sn_gltf_weights_of(out.scratch, mesh, own_joint, writer->notes);
        geometry.record = add_mesh(&out, writer->notes);
        geometry.uses_own_joint = out.weights.uses_own_joint;
    } else if (mesh->point_count > 0) {
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "meshes without faces");
    }
    sn_arena_free(out.scratch);
    return geometry;
}
