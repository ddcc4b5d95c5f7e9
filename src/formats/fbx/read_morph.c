#include "formats/fbx/read.h"

#include "base/sort.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

typedef struct morph_list {
    SN_LIST(sn_morph) morphs;
    SN_LIST(double) weights;
    sn_int_list objects;
} morph_list;

static bool read_offsets(sn_fbx_reader *reader, const sn_fbx_record *record, sn_morph_shape *out) {
    sn_fbx_array points, offsets;
    if (!sn_fbx_read_array(&reader->inflater, reader->arena, record, "Indexes", 'i', &points, reader->err) ||
        !sn_fbx_read_array(&reader->inflater, reader->arena, record, "Vertices", 'f', &offsets, reader->err))
        return false;
    if (offsets.count != 3 * points.count)
        return sn_fail(reader->err, SN_ERR_INPUT, "it has %d numbers for %d points", offsets.count, points.count);
    for (int i = 0; i < offsets.count; i++)
        if (!isfinite(offsets.floats[i])) return sn_fail(reader->err, SN_ERR_INPUT, "an offset is not finite");
    *out = (sn_morph_shape){.full_weight = 1, .count = points.count, .points = points.ints, .offsets = offsets.floats};
    return true;
}

/* Several morphs may use one shape, so it is kept with its object. */
static bool read_shape(sn_fbx_reader *reader, int object, int point_count, sn_morph_shape *out) {
    sn_fbx_meaning *meaning = &reader->meanings[object];
    if (sn_fbx_first_reading(reader, object) && !read_offsets(reader, reader->objects[object].record, &meaning->shape))
        return false;
    *out = meaning->shape;
    if (point_count == 0) out->count = 0; /* a shape must list a point, even where there is none to move */
    return sn_fbx_check_points(reader, out->points, out->count, point_count);
}

static int by_weight(const void *left, const void *right) {
    double a = ((const sn_morph_shape *)left)->full_weight, b = ((const sn_morph_shape *)right)->full_weight;
    return (a > b) - (a < b);
}

/* Stated weights serve only if they are one for each shape and no two are the same. Otherwise they are spaced evenly:
 * Blender, for one, stores a weight for each point there. */
static void order_shapes(sn_arena *scratch, sn_morph_shape *shapes, int count, sn_fbx_array percentages) {
    sn_morph_shape *sorted = SN_COPY(scratch, sn_morph_shape, shapes, count);
    bool is_usable = percentages.count == count;
    for (int i = 0; is_usable && i < count; i++) {
        sorted[i].full_weight = percentages.doubles[i] / SN_FBX_PERCENT;
        is_usable = isfinite(sorted[i].full_weight) && sorted[i].full_weight != 0;
    }
    if (is_usable) sn_sort(sorted, (size_t)count, sizeof *sorted, by_weight);
    for (int i = 1; i < count; i++)
        is_usable = is_usable && sorted[i - 1].full_weight < sorted[i].full_weight;
    for (int i = 0; i < count; i++) {
        shapes[i].full_weight = (double)(i + 1) / count;
        if (is_usable) shapes[i] = sorted[i];
    }
}

/* Maya puts the name of the deformer and a dot before that of each channel. */
static const char *morph_name(const char *channel, const char *deformer) {
    size_t length = strlen(deformer);
    return strncmp(channel, deformer, length) == 0 && channel[length] == '.' ? channel + length + 1 : channel;
}

static bool read_morph(sn_fbx_reader *reader, int object, int point_count, sn_morph *out) {
    sn_int_list parts = sn_fbx_parts(reader->scratch, reader->graph, object, SN_FBX_SHAPE);
    sn_morph_shape *shapes = SN_ARRAY(reader->arena, sn_morph_shape, parts.count);
    for (int i = 0; i < parts.count; i++)
        if (!read_shape(reader, parts.items[i], point_count, &shapes[i])) return sn_fbx_blame(reader, parts.items[i]);
    sn_fbx_array percentages;
    if (!sn_fbx_read_array(&reader->inflater, reader->scratch, reader->objects[object].record, "FullWeights", 'd',
                           &percentages, reader->err))
        return sn_fbx_blame(reader, object);
    order_shapes(reader->scratch, shapes, parts.count, percentages);
    out->shapes = shapes;
    out->shape_count = parts.count;
    return true;
}

static double rest_weight(const sn_fbx_object *channel) {
    double stated = sn_fbx_child_value(channel->record, "DeformPercent").number;
    return sn_fbx_get_number(channel, "DeformPercent", isfinite(stated) ? stated : 0) / SN_FBX_PERCENT;
}

static void add_morph(sn_fbx_reader *reader, const sn_mesh *mesh, morph_list *list, sn_morph morph, int object,
                      double weight) {
    const char *key = sn_fbx_property_key(reader->scratch, mesh->origin, morph.name);
    if (sn_map_get_text(&reader->named, key) == SN_NONE)
        sn_map_put_text(reader->scratch, &reader->named, key, list->morphs.count);
    SN_PUSH(reader->arena, list->morphs, morph);
    SN_PUSH(reader->arena, list->weights, weight);
    SN_PUSH(reader->arena, list->objects, object);
}

static bool read_deformer(sn_fbx_reader *reader, const sn_mesh *mesh, int deformer, morph_list *list) {
    sn_int_list channels = sn_fbx_parts(reader->scratch, reader->graph, deformer, SN_FBX_MORPH);
    for (int i = 0; i < channels.count; i++) {
        int object = channels.items[i];
        if (reader->meanings[object].is_read) continue;
        sn_morph morph = {morph_name(reader->objects[object].name, reader->objects[deformer].name)};
        if (!read_morph(reader, object, mesh->point_count, &morph)) return false;
        if (morph.shape_count == 0) continue;
        reader->meanings[object] =
            (sn_fbx_meaning){.is_read = true, .index = list->morphs.count, .owner = mesh->origin};
        add_morph(reader, mesh, list, morph, object, rest_weight(&reader->objects[object]));
    }
    return true;
}

/* Before FBX 7.2 a mesh holds its shapes itself, and a property named after each is its weight. */
static bool read_own_shapes(sn_fbx_reader *reader, const sn_mesh *mesh, morph_list *list) {
    const sn_fbx_object *geometry = &reader->objects[mesh->origin];
    if (!sn_fbx_child(geometry->record, "Shape")) return true;
    sn_fbx_object weights = sn_fbx_indexed(reader->scratch, geometry->record);
    for (int i = 0; i < geometry->record->children.count; i++) {
        const sn_fbx_record *record = geometry->record->children.items[i];
        if (!sn_fbx_spells(record->name, "Shape")) continue;
        sn_morph_shape *shape = SN_NEW(reader->arena, sn_morph_shape);
        sn_morph morph = {
            .name = sn_fbx_copy_text(reader->arena, sn_fbx_value_at(record, 0)), .shapes = shape, .shape_count = 1};
        if (!read_offsets(reader, record, shape) ||
            !sn_fbx_check_points(reader, shape->points, shape->count, mesh->point_count))
            return sn_fail_in(reader->err, "Shape \"%s\"", morph.name);
        add_morph(reader, mesh, list, morph, mesh->origin, sn_fbx_get_number(&weights, morph.name, 0) / SN_FBX_PERCENT);
    }
    return true;
}

bool sn_fbx_read_morphs(sn_fbx_reader *reader, sn_mesh *mesh) {
    morph_list list = {0};
    sn_int_list deformers = sn_fbx_parts(reader->scratch, reader->graph, mesh->origin, SN_FBX_BLEND_SHAPE);
    for (int i = 0; i < deformers.count; i++)
        if (sn_fbx_first_reading(reader, deformers.items[i]) && !read_deformer(reader, mesh, deformers.items[i], &list))
            return false;
    if (!read_own_shapes(reader, mesh, &list)) return false;
    mesh->morphs = list.morphs.items;
    mesh->morph_count = list.morphs.count;
    reader->meanings[mesh->origin].morphs = list.objects.items;
    reader->meanings[mesh->origin].weights = list.weights.items;
    return true;
}
