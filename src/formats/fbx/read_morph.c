#include "formats/fbx/read.h"

#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

#include <stdlib.h>

/* Several morphs may use one shape, so it is kept with its object. */
static bool read_shape(sn_fbx_reader *reader, int object, int point_count, sn_morph_shape *out) {
    sn_fbx_meaning *meaning = &reader->meanings[object];
    if (sn_fbx_first_reading(reader, object)) {
        const sn_fbx_record *record = reader->objects[object].record;
        sn_fbx_array points, offsets;
        if (!sn_fbx_read_array(&reader->inflater, reader->arena, record, "Indexes", 'i', &points, reader->err) ||
            !sn_fbx_read_array(&reader->inflater, reader->arena, record, "Vertices", 'f', &offsets, reader->err))
            return false;
        if (offsets.count != 3 * points.count)
            return sn_fail(reader->err, SN_ERR_INPUT, "it has %d numbers for %d points", offsets.count, points.count);
        for (int i = 0; i < offsets.count; i++)
            if (!isfinite(offsets.floats[i])) return sn_fail(reader->err, SN_ERR_INPUT, "an offset is not finite");
        meaning->shape = (sn_morph_shape){.count = points.count, .points = points.ints, .offsets = offsets.floats};
    }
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
    if (is_usable) qsort(sorted, (size_t)count, sizeof *sorted, by_weight);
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

bool sn_fbx_read_morphs(sn_fbx_reader *reader, sn_mesh *mesh) {
    SN_LIST(sn_morph) morphs = {0};
    SN_LIST(double) weights = {0};
    sn_int_list objects = {0};
    sn_int_list deformers = sn_fbx_parts(reader->scratch, reader->graph, mesh->origin, SN_FBX_BLEND_SHAPE);
    for (int i = 0; i < deformers.count; i++) {
        if (!sn_fbx_first_reading(reader, deformers.items[i])) continue;
        sn_int_list channels = sn_fbx_parts(reader->scratch, reader->graph, deformers.items[i], SN_FBX_MORPH);
        for (int k = 0; k < channels.count; k++) {
            int object = channels.items[k];
            if (reader->meanings[object].is_read) continue;
            sn_morph morph = {morph_name(reader->objects[object].name, reader->objects[deformers.items[i]].name)};
            if (!read_morph(reader, object, mesh->point_count, &morph)) return false;
            if (morph.shape_count == 0) continue;
            reader->meanings[object] = (sn_fbx_meaning){.is_read = true, .index = morphs.count, .owner = mesh->origin};
            sn_map_put_text(reader->scratch, &reader->named,
                            sn_fbx_property_key(reader->scratch, mesh->origin, morph.name), object);
            SN_PUSH(reader->arena, morphs, morph);
            SN_PUSH(reader->arena, weights, rest_weight(&reader->objects[object]));
            SN_PUSH(reader->arena, objects, object);
        }
    }
    mesh->morphs = morphs.items;
    mesh->morph_count = morphs.count;
    reader->meanings[mesh->origin].morphs = objects.items;
    reader->meanings[mesh->origin].weights = weights.items;
    return true;
}
