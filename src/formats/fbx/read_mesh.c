#include "formats/fbx/read.h"

#include "formats/fbx/schema.h"

enum { MOST_UV_SETS = 64, MOST_SLOTS = 1 << 16 };

static bool read_array(sn_fbx_reader *reader, sn_arena *arena, const sn_fbx_record *parent, const char *name, char type,
                       sn_fbx_array *out) {
    return sn_fbx_read_array(&reader->inflater, arena, parent, name, type, out, reader->err);
}

static bool read_points(sn_fbx_reader *reader, const sn_fbx_record *record, sn_mesh *mesh) {
    sn_fbx_array points;
    if (!read_array(reader, reader->arena, record, "Vertices", 'f', &points)) return false;
    if (points.count % 3 != 0)
        return sn_fail(reader->err, SN_ERR_INPUT, "Vertices has %d numbers, not three for each point", points.count);
    for (int i = 0; i < points.count; i++)
        if (!isfinite(points.floats[i])) return sn_fail(reader->err, SN_ERR_INPUT, "point %d is not finite", i / 3);
    mesh->points = points.floats;
    mesh->point_count = points.count / 3;
    return true;
}

/* The last corner of each polygon has its bits inverted. */
static bool read_faces(sn_fbx_reader *reader, const sn_fbx_record *record, sn_mesh *mesh) {
    sn_fbx_array corners;
    if (!read_array(reader, reader->arena, record, "PolygonVertexIndex", 'i', &corners)) return false;
    int face_count = 0, last = corners.count - 1;
    for (int i = 0; i <= last; i++)
        face_count += corners.ints[i] < 0 || i == last;
    int *starts = SN_ARRAY(reader->arena, int, face_count + 1);
    for (int i = 0; i <= last; i++) {
        if (corners.ints[i] < 0 || i == last) starts[++mesh->face_count] = i + 1;
        if (corners.ints[i] < 0) corners.ints[i] = ~corners.ints[i];
        if (corners.ints[i] >= mesh->point_count)
            return sn_fail(reader->err, SN_ERR_INPUT, "a polygon uses point %d, and there are only %d", corners.ints[i],
                           mesh->point_count);
    }
    mesh->face_starts = starts;
    mesh->corner_points = corners.ints;
    mesh->corner_count = corners.count;
    return true;
}

typedef enum mapping { BY_CORNER, BY_POINT, BY_FACE, ALL_SAME, UNUSABLE } mapping;

static mapping mapping_of(const sn_fbx_record *element) {
    sn_bytes name = sn_fbx_child_value(element, "MappingInformationType").bytes;
    if (sn_fbx_spells(name, "ByPolygonVertex")) return BY_CORNER;
    if (sn_bytes_start_with(name, "ByVert") || sn_fbx_spells(name, "ByControlPoint")) return BY_POINT;
    if (sn_fbx_spells(name, "ByPolygon")) return BY_FACE;
    return sn_fbx_spells(name, "AllSame") ? ALL_SAME : UNUSABLE;
}

static int entry_of(const sn_mesh *mesh, mapping by, int face, int corner) {
    return by == BY_CORNER ? corner : by == BY_POINT ? mesh->corner_points[corner] : by == BY_FACE ? face : 0;
}

/* Exporters give the index -1 to corners that were never mapped, and write normals that are not numbers for polygons
 * without area. Neither spoils the rest of the mesh. */
static const float *spread_over_corners(sn_arena *arena, const sn_mesh *mesh, const sn_fbx_attribute *kind, mapping by,
                                        sn_fbx_array values, sn_fbx_array indices) {
    float *spread = SN_ARRAY_UNSET(arena, float, (size_t)mesh->corner_count * kind->width), *out = spread;
    int value_count = values.count / kind->width;
    for (int face = 0; face < mesh->face_count; face++) {
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++) {
            int entry = entry_of(mesh, by, face, corner);
            if (indices.count > 0) entry = entry < indices.count ? indices.ints[entry] : SN_NONE;
            for (int k = 0; k < kind->width; k++) {
                float value = entry >= 0 && entry < value_count ? values.floats[entry * kind->width + k] : NAN;
                *out++ = isfinite(value) ? value : kind->blank;
            }
        }
    }
    return spread;
}

static bool read_attribute(sn_fbx_reader *reader, sn_arena *scratch, const sn_mesh *mesh, const sn_fbx_record *element,
                           const sn_fbx_attribute *kind, const float **out) {
    mapping by = mapping_of(element);
    if (by == UNUSABLE) return true;
    bool is_indexed = sn_bytes_start_with(sn_fbx_child_value(element, "ReferenceInformationType").bytes, "Index");
    sn_fbx_array values, indices = {0};
    if (!read_array(reader, scratch, element, kind->values, 'f', &values)) return false;
    if (is_indexed && !read_array(reader, scratch, element, kind->indices, 'i', &indices)) return false;
    if (values.count > 0) *out = spread_over_corners(reader->arena, mesh, kind, by, values, indices);
    return true;
}

static bool read_uv_sets(sn_fbx_reader *reader, sn_arena *scratch, const sn_fbx_record *record, sn_mesh *mesh) {
    SN_LIST(sn_uv_set) sets = {0};
    for (int i = 0; i < record->children.count; i++) {
        const sn_fbx_record *element = record->children.items[i];
        if (!sn_fbx_spells(element->name, sn_fbx_uvs.element)) continue;
        if (sets.count == MOST_UV_SETS)
            return sn_fail(reader->err, SN_ERR_LIMIT, "it has more than %d UV sets", MOST_UV_SETS);
        sn_uv_set set = {.name = sn_fbx_copy_text(reader->arena, sn_fbx_child_value(element, "Name"))};
        if (!read_attribute(reader, scratch, mesh, element, &sn_fbx_uvs, &set.uvs)) return false;
        if (set.uvs) SN_PUSH(reader->arena, sets, set);
    }
    mesh->uv_sets = sets.items;
    mesh->uv_set_count = sets.count;
    return true;
}

static bool read_slots(sn_fbx_reader *reader, sn_arena *scratch, const sn_fbx_record *element, sn_mesh *mesh) {
    mapping by = mapping_of(element);
    sn_fbx_array stated;
    if (!read_array(reader, scratch, element, "Materials", 'i', &stated)) return false;
    if (by == UNUSABLE || stated.count == 0 || (by == ALL_SAME && stated.ints[0] <= 0)) return true;
    int *slots = SN_ARRAY_UNSET(reader->arena, int, mesh->face_count);
    for (int face = 0; face < mesh->face_count; face++) {
        int entry = entry_of(mesh, by, face, mesh->face_starts[face]);
        int slot = stated.ints[SN_MIN(entry, stated.count - 1)];
        slots[face] = slot >= 0 && slot < MOST_SLOTS ? slot : 0;
    }
    mesh->face_slots = slots;
    return true;
}

static bool read_surface(sn_fbx_reader *reader, const sn_fbx_record *record, sn_mesh *mesh) {
    sn_arena *scratch = sn_arena_child(reader->scratch);
    bool is_read = read_points(reader, record, mesh) && read_faces(reader, record, mesh) &&
                   read_attribute(reader, scratch, mesh, sn_fbx_child(record, sn_fbx_normals.element), &sn_fbx_normals,
                                  &mesh->normals) &&
                   read_attribute(reader, scratch, mesh, sn_fbx_child(record, sn_fbx_colors.element), &sn_fbx_colors,
                                  &mesh->colors) &&
                   read_uv_sets(reader, scratch, record, mesh) &&
                   read_slots(reader, scratch, sn_fbx_child(record, "LayerElementMaterial"), mesh);
    sn_arena_free(scratch);
    return is_read;
}

static bool read_mesh(sn_fbx_reader *reader, int object, const char *node_name) {
    const sn_fbx_object *geometry = &reader->objects[object];
    sn_mesh *mesh = SN_NEW(reader->arena, sn_mesh);
    *mesh = (sn_mesh){.name = geometry->name[0] ? geometry->name : node_name, .origin = object};
    reader->meanings[object] = (sn_fbx_meaning){.is_read = true, .mesh = mesh};
    if (read_surface(reader, geometry->record, mesh) && sn_fbx_read_skin(reader, mesh) &&
        sn_fbx_read_morphs(reader, mesh))
        return true;
    return sn_fail_in(reader->err, "the mesh of \"%s\"", node_name);
}

/* Clusters bind the points as the geometric transform leaves them, and the scene binds them as they are stored. */
static const sn_skin *skin_of_instance(sn_arena *arena, const sn_skin *skin, const sn_trs *geometric) {
    if (!skin || sn_fbx_trs_equal(geometric, (sn_trs[]){sn_trs_identity()})) return skin;
    sn_affine offset = sn_affine_from_trs(geometric);
    sn_skin_joint *joints = SN_COPY(arena, sn_skin_joint, skin->joints, skin->joint_count);
    for (int i = 0; i < skin->joint_count; i++)
        joints[i].inverse_bind = sn_affine_mul(&joints[i].inverse_bind, &offset);
    sn_skin *moved = SN_COPY(arena, sn_skin, skin, 1);
    moved->joints = joints;
    return moved;
}

bool sn_fbx_attach_mesh(sn_fbx_reader *reader, sn_node *node) {
    int object = sn_fbx_input(reader->graph, node->origin, SN_FBX_MESH, NULL);
    if (object == SN_NONE) return true;
    const sn_fbx_meaning *meaning = &reader->meanings[object];
    if (!meaning->is_read && !read_mesh(reader, object, node->name)) return false;
    node->mesh = meaning->mesh;
    node->skin = skin_of_instance(reader->arena, meaning->skin, &node->geometric);
    node->morph_weights = meaning->weights;
    return true;
}
