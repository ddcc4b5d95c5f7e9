#include "formats/fbx/write.h"

#include "formats/fbx/schema.h"

enum { EVEN_WEIGHT = SN_FBX_FULL_WEIGHT / 3 };

typedef struct key_attributes {
    int flags;
    sn_fbx_key_data data;
} key_attributes;

static const sn_fbx_record *times_record(sn_fbx_writer *writer, const sn_curve *curve) {
    if (writer->last_times.times == curve->times && writer->last_times.count == curve->key_count)
        return writer->last_times.record;
    int64_t *times = SN_ARRAY_UNSET(writer->arena, int64_t, curve->key_count);
    for (int key = 0; key < curve->key_count; key++)
        times[key] = sn_fbx_time_from_ticks(writer->file->clock, curve->times[key]);
    if (curve->times[0] < -SN_FBX_LONGEST_TIME || curve->times[curve->key_count - 1] > SN_FBX_LONGEST_TIME)
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "the times of keys more than six years from zero");
    writer->last_times.times = curve->times;
    writer->last_times.count = curve->key_count;
    writer->last_times.record =
        sn_fbx_record_new(writer->arena, "KeyTime", SN_FBX_VALUES(sn_fbx_items('l', times, curve->key_count)));
    return writer->last_times.record;
}

static uint16_t stored_weight(double weight) {
    return (uint16_t)lround(sn_clamp(weight, 0, 1) * SN_FBX_FULL_WEIGHT);
}

/* Every cubic key states its slopes, so no reader has to work them out. */
static key_attributes attributes_of(const sn_curve *curve, int key, double factor) {
    key_attributes out = {SN_FBX_KEY_LINEAR, {.start_weight = EVEN_WEIGHT, .end_weight = EVEN_WEIGHT}};
    const sn_segment *segment = curve->segments ? &curve->segments[key] : NULL;
    if (!segment || segment->interpolation == SN_LINEAR) return out;
    if (segment->interpolation != SN_CUBIC) {
        out.flags = SN_FBX_KEY_CONSTANT | (segment->interpolation == SN_HOLD_NEXT ? SN_FBX_KEY_HOLD_NEXT : 0);
        return out;
    }
    out.flags = SN_FBX_KEY_CUBIC | SN_FBX_KEY_USER;
    out.data.start_slope = (float)(segment->start_slope * factor);
    out.data.end_slope = (float)(segment->end_slope * factor);
    out.data.start_weight = stored_weight(segment->start_weight);
    out.data.end_weight = stored_weight(segment->end_weight);
    if (key > 0 && (float)(segment[-1].end_slope * factor) != out.data.start_slope) out.flags |= SN_FBX_KEY_BROKEN;
    if (out.data.start_weight != EVEN_WEIGHT) out.flags |= SN_FBX_KEY_START_WEIGHT;
    if (out.data.end_weight != EVEN_WEIGHT) out.flags |= SN_FBX_KEY_END_WEIGHT;
    return out;
}

static bool attributes_equal(const key_attributes *a, const key_attributes *b) {
    return a->flags == b->flags && a->data.start_slope == b->data.start_slope &&
           a->data.end_slope == b->data.end_slope && a->data.start_weight == b->data.start_weight &&
           a->data.end_weight == b->data.end_weight;
}

static void add_attributes(sn_arena *arena, sn_fbx_record *record, const sn_curve *curve, double factor) {
    int distinct = curve->segments ? curve->key_count : 1, count = 0;
    int *flags = SN_ARRAY_UNSET(arena, int, distinct), *lengths = SN_ARRAY(arena, int, distinct);
    sn_fbx_key_data *data = SN_ARRAY_UNSET(arena, sn_fbx_key_data, distinct);
    key_attributes last = {0};
    for (int key = 0; key < distinct; key++) {
        key_attributes attributes = attributes_of(curve, key, factor);
        if (key == 0 || !attributes_equal(&attributes, &last)) {
            flags[count] = attributes.flags;
            data[count++] = attributes.data;
        }
        lengths[count - 1] += curve->segments ? 1 : curve->key_count;
        last = attributes;
    }
    sn_fbx_add(arena, record, "KeyAttrFlags", sn_fbx_items('i', flags, count));
    sn_fbx_add(arena, record, "KeyAttrDataFloat", sn_fbx_items('f', data, count * SN_FBX_KEY_DATA_FLOATS));
    sn_fbx_add(arena, record, "KeyAttrRefCount", sn_fbx_items('i', lengths, count));
}

static void add_extrapolation(sn_arena *arena, sn_fbx_record *curve, const char *name, sn_extrapolation way) {
    if (way.mode == SN_EXTRAPOLATE_HOLD) return;
    sn_fbx_record *record = sn_fbx_add_block(arena, curve, name);
    sn_fbx_add(arena, record, "Type", sn_fbx_char(SN_FBX_EXTRAPOLATION_LETTERS[way.mode]));
    sn_fbx_add(arena, record, "Repetition", sn_fbx_int(SN_MAX(way.repetitions, -1)));
}

static void add_keys(sn_fbx_writer *writer, sn_fbx_record *record, const sn_curve *curve, double factor) {
    sn_arena *arena = writer->arena;
    float *values = SN_ARRAY_UNSET(arena, float, curve->key_count);
    for (int key = 0; key < curve->key_count; key++)
        values[key] = (float)(curve->values[key] * factor);
    sn_fbx_add(arena, record, "Default", sn_fbx_double(values[0]));
    bool is_older = writer->file->tree.version < SN_FBX_VERSION_OF_2012;
    sn_fbx_add(arena, record, "KeyVer", sn_fbx_int(SN_FBX_KEY_VERSION - is_older));
    SN_PUSH(arena, record->children, times_record(writer, curve));
    sn_fbx_add(arena, record, "KeyValueFloat", sn_fbx_items('f', values, curve->key_count));
    add_attributes(arena, record, curve, factor);
    add_extrapolation(arena, record, "Pre-Extrapolation", curve->before);
    add_extrapolation(arena, record, "Post-Extrapolation", curve->after);
}

/* The record of a curve that was read, wherever it is used now; or NULL. It has finer times, and the tangent modes. */
static const sn_fbx_record *source_record(sn_fbx_writer *writer, const sn_curve *curve, bool is_percentage) {
    const sn_fbx_file *file = writer->file;
    int object = sn_map_get_pointer(&file->curve_objects, curve);
    if (object == SN_NONE || is_percentage != (file->meanings[object].fraction_curve == curve)) return NULL;
    return file->graph.objects.items[object].record;
}

int sn_fbx_write_curve(sn_fbx_writer *writer, const sn_curve *curve, bool is_percentage) {
    int object = sn_fbx_add_object(writer->draft, SN_FBX_CURVE, "");
    sn_fbx_record *record = sn_fbx_edit_object(writer->draft, object);
    const sn_fbx_record *source = source_record(writer, curve, is_percentage);
    if (source) {
        record->children = source->children;
        SN_UNSHARE(writer->arena, record->children);
    } else {
        add_keys(writer, record, curve, is_percentage ? SN_FBX_PERCENT : 1);
    }
    return object;
}

void sn_fbx_write_foreign_curves(sn_fbx_writer *writer, const sn_layer *layer) {
    for (int i = 0; i < layer->foreign_count; i++) {
        const sn_foreign_curve *foreign = &layer->foreign_curves[i];
        if (foreign->curve == writer->file->meanings[foreign->origin].curve) continue;
        sn_fbx_record *record = sn_fbx_edit_object(writer->draft, foreign->origin);
        record->children.count = 0;
        add_keys(writer, record, foreign->curve, 1);
    }
}
