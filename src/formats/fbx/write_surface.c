#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/schema.h"

enum { GEOMETRY_VERSION = 124, ELEMENT_VERSION = 101, LAYER_VERSION = 100 };

/* The Layer records list a geometry's elements. They are held apart while elements come and go. */
typedef struct surface {
    sn_arena *arena;
    const sn_mesh *mesh;
    sn_fbx_record *geometry, *layers;
} surface;

static void remove_elements(const surface *out, const char *type) {
    sn_fbx_remove_children(out->geometry, type);
    for (int i = 0; i < out->layers->children.count; i++) {
        sn_fbx_record *layer = sn_fbx_edit(out->arena, &out->layers->children.items[i]);
        for (int k = 0; k < layer->children.count; k++)
            if (sn_fbx_spells(sn_fbx_child_value(layer->children.items[k], "Type").bytes, type))
                layer->children.items[k] = NULL;
        sn_fbx_close_gaps(layer);
    }
}

static sn_fbx_record *add_element(const surface *out, const char *type, int index, const char *name,
                                  const char *mapping, const char *reference) {
    sn_arena *arena = out->arena;
    if (index == out->layers->children.count)
        sn_fbx_add(arena, sn_fbx_add(arena, out->layers, "Layer", sn_fbx_int(index)), "Version",
                   sn_fbx_int(LAYER_VERSION));
    sn_fbx_record *entry =
        sn_fbx_add_block(arena, sn_fbx_edit(arena, &out->layers->children.items[index]), "LayerElement");
    sn_fbx_add(arena, entry, "Type", sn_fbx_text(type));
    sn_fbx_add(arena, entry, "TypedIndex", sn_fbx_int(index));

    sn_fbx_record *element = sn_fbx_add(arena, out->geometry, type, sn_fbx_int(index));
    sn_fbx_add(arena, element, "Version", sn_fbx_int(ELEMENT_VERSION));
    sn_fbx_add(arena, element, "Name", sn_fbx_text(name));
    sn_fbx_add(arena, element, "MappingInformationType", sn_fbx_text(mapping));
    sn_fbx_add(arena, element, "ReferenceInformationType", sn_fbx_text(reference));
    return element;
}

/* One value for each point, and after those one for each corner that differs from the first corner of its point. */
typedef struct shared_values {
    float *values;
    int *indices;
    int count;
} shared_values;

static shared_values share_by_point(const surface *out, const float *values, int width) {
    const sn_mesh *mesh = out->mesh;
    size_t size = (size_t)width * sizeof(float);
    shared_values shared = {sn_alloc(out->arena, (size_t)mesh->point_count + (size_t)mesh->corner_count, size),
                            SN_ARRAY_UNSET(out->arena, int, mesh->corner_count), mesh->point_count};
    bool *is_set = SN_ARRAY(out->arena, bool, mesh->point_count);
    for (int corner = 0; corner < mesh->corner_count; corner++) {
        int index = mesh->corner_points[corner];
        const float *value = values + (size_t)corner * width;
        if (!is_set[index])
            is_set[index] = true;
        else if (memcmp(shared.values + (size_t)index * width, value, size) != 0)
            index = shared.count++;
        memcpy(shared.values + (size_t)index * width, value, size);
        shared.indices[corner] = index;
    }
    return shared;
}

static void add_indexed(const surface *out, const sn_fbx_attribute *kind, int index, const char *name,
                        const float *values) {
    shared_values shared = share_by_point(out, values, kind->width);
    sn_fbx_record *element = add_element(out, kind->element, index, name, "ByPolygonVertex", "IndexToDirect");
    sn_fbx_add(out->arena, element, kind->values,
               sn_fbx_widened(out->arena, shared.values, shared.count * kind->width));
    sn_fbx_add(out->arena, element, kind->indices, sn_fbx_items('i', shared.indices, out->mesh->corner_count));
}

/* Not every importer takes indexed normals. Tangents that were made for other normals go. */
static void write_normals(const surface *out) {
    const sn_mesh *mesh = out->mesh;
    remove_elements(out, sn_fbx_normals.element);
    remove_elements(out, "LayerElementTangent");
    remove_elements(out, "LayerElementBinormal");
    if (!mesh->normals) return;
    shared_values shared = share_by_point(out, mesh->normals, 3);
    bool by_point = shared.count == mesh->point_count;
    sn_fbx_record *element =
        add_element(out, sn_fbx_normals.element, 0, "", by_point ? "ByVertice" : "ByPolygonVertex", "Direct");
    sn_fbx_add(out->arena, element, sn_fbx_normals.values,
               by_point ? sn_fbx_widened(out->arena, shared.values, 3 * mesh->point_count)
                        : sn_fbx_widened(out->arena, mesh->normals, 3 * mesh->corner_count));
}

static void write_colors(const surface *out) {
    remove_elements(out, sn_fbx_colors.element);
    if (out->mesh->colors) add_indexed(out, &sn_fbx_colors, 0, "colors", out->mesh->colors);
}

static void write_uv_sets(const surface *out) {
    remove_elements(out, sn_fbx_uvs.element);
    for (int i = 0; i < out->mesh->uv_set_count; i++) {
        const sn_uv_set *set = &out->mesh->uv_sets[i];
        const char *name = set->name && set->name[0] ? set->name : sn_text_format(out->arena, "uv%d", i);
        add_indexed(out, &sn_fbx_uvs, i, name, set->uvs);
    }
}

static void write_slots(const surface *out) {
    const int *slots = out->mesh->face_slots, first_slot = 0;
    remove_elements(out, "LayerElementMaterial");
    sn_fbx_record *element =
        add_element(out, "LayerElementMaterial", 0, "", slots ? "ByPolygon" : "AllSame", "IndexToDirect");
    sn_fbx_add(out->arena, element, "Materials",
               slots ? sn_fbx_items('i', slots, out->mesh->face_count) : sn_fbx_items('i', &first_slot, 1));
}

static void add_polygons(const surface *out) {
    const sn_mesh *mesh = out->mesh;
    int *corners = SN_COPY(out->arena, int, mesh->corner_points, mesh->corner_count);
    for (int face = 0; face < mesh->face_count; face++) {
        int last = mesh->face_starts[face + 1] - 1;
        corners[last] = ~mesh->corner_points[last];
    }
    sn_fbx_add(out->arena, out->geometry, "PolygonVertexIndex", sn_fbx_items('i', corners, mesh->corner_count));
    sn_fbx_add(out->arena, out->geometry, "GeometryVersion", sn_fbx_int(GEOMETRY_VERSION));
}

void sn_fbx_write_surface(sn_arena *arena, sn_fbx_record *geometry, const sn_mesh *mesh, const sn_mesh *old) {
    surface out = {arena, mesh, geometry, sn_fbx_record_new(arena, "", (sn_fbx_values){0})};
    for (int i = 0; i < geometry->children.count; i++)
        if (sn_fbx_spells(geometry->children.items[i]->name, "Layer"))
            SN_PUSH(arena, out.layers->children, geometry->children.items[i]);
    sn_fbx_remove_children(geometry, "Layer");

    if (!old || mesh->points != old->points)
        sn_fbx_set_child(arena, geometry, "Vertices", sn_fbx_widened(arena, mesh->points, 3 * mesh->point_count));
    if (!old) add_polygons(&out);
    if (!old || mesh->normals != old->normals) write_normals(&out);
    if (!old || mesh->colors != old->colors) write_colors(&out);
    if (!old || mesh->uv_sets != old->uv_sets || mesh->uv_set_count != old->uv_set_count) write_uv_sets(&out);
    if (!old || mesh->face_slots != old->face_slots || !sn_fbx_child(geometry, "LayerElementMaterial"))
        write_slots(&out);
    for (int i = 0; i < out.layers->children.count; i++)
        SN_PUSH(arena, geometry->children, out.layers->children.items[i]);
}
