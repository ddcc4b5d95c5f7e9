#include "formats/fbx/read.h"

#include "formats/fbx/tangents.h"

#include <limits.h>
#include <xxhash.h>

static sn_bytes stored_times(const sn_fbx_object *curve) {
    const sn_fbx_record *times = sn_fbx_child(curve->record, "KeyTime");
    return times ? times->values : (sn_bytes){0};
}

/* Baked curves all have the same times. They share one array, and it is inflated once. */
static bool read_times(sn_fbx_reader *reader, int object, sn_curve *curve) {
    sn_bytes stored = stored_times(&reader->objects[object]);
    int64_t hash = (int64_t)(XXH3_64bits(stored.data, stored.size) >> 1);
    int twin = sn_map_get(&reader->curve_by_times, hash);
    if (twin != SN_NONE && sn_bytes_equal(stored, stored_times(&reader->objects[twin]))) {
        curve->times = reader->meanings[twin].curve->times;
        curve->key_count = reader->meanings[twin].curve->key_count;
        return true;
    }
    sn_fbx_array times;
    if (!sn_fbx_read_array(&reader->inflater, reader->arena, reader->objects[object].record, "KeyTime", 'l', &times,
                           reader->err))
        return false;
    for (int key = 0; key < times.count; key++) {
        times.longs[key] = sn_fbx_time_to_ticks(reader->file->clock, times.longs[key]);
        if (key > 0 && times.longs[key] < times.longs[key - 1])
            return sn_fail(reader->err, SN_ERR_INPUT, "key %d is earlier than the one before it", key + 1);
    }
    curve->times = times.longs;
    curve->key_count = times.count;
    if (times.count > 0) sn_map_put(reader->scratch, &reader->curve_by_times, hash, object);
    return true;
}

static bool read_values(sn_fbx_reader *reader, const sn_fbx_record *record, sn_curve *curve) {
    sn_fbx_array values;
    if (!sn_fbx_read_array(&reader->inflater, reader->arena, record, "KeyValueFloat", 'd', &values, reader->err))
        return false;
    if (values.count != curve->key_count)
        return sn_fail(reader->err, SN_ERR_INPUT, "it has %d values for %d keys", values.count, curve->key_count);
    for (int key = 0; key < values.count; key++)
        if (!isfinite((float)values.doubles[key]))
            return sn_fail(reader->err, SN_ERR_INPUT, "key %d is not a finite number", key + 1);
    curve->values = values.doubles;
    return true;
}

/* Some exporters count the keys wrongly; the last run takes whichever are left. */
static void fit_runs(int *lengths, int count, int key_count) {
    for (int run = 0; run < count; run++) {
        lengths[run] = run == count - 1 ? key_count : SN_MIN(SN_MAX(lengths[run], 0), key_count);
        key_count -= lengths[run];
    }
}

static bool read_segments(sn_fbx_reader *reader, sn_arena *scratch, const sn_fbx_record *record, sn_curve *curve) {
    sn_fbx_array flags, data, lengths;
    if (!sn_fbx_read_array(&reader->inflater, scratch, record, "KeyAttrFlags", 'i', &flags, reader->err) ||
        !sn_fbx_read_array(&reader->inflater, scratch, record, "KeyAttrDataFloat", 'f', &data, reader->err) ||
        !sn_fbx_read_array(&reader->inflater, scratch, record, "KeyAttrRefCount", 'i', &lengths, reader->err))
        return false;
    if (lengths.count != flags.count || data.count / SN_FBX_KEY_DATA_FLOATS < flags.count)
        return sn_fail(reader->err, SN_ERR_INPUT, "the arrays of its keys' attributes differ in length");
    fit_runs(lengths.ints, lengths.count, curve->key_count);
    sn_fbx_key_runs runs = {flags.count, lengths.ints, flags.ints, data.items};
    curve->segments = sn_fbx_segments(reader->arena, curve, runs);
    return true;
}

static sn_extrapolation read_extrapolation(const sn_fbx_record *record) {
    sn_fbx_value repetitions = sn_fbx_child_value(record, "Repetition");
    int64_t letter = sn_fbx_child_value(record, "Type").integer;
    sn_extrapolation stated = {0};
    for (int mode = SN_EXTRAPOLATE_REPEAT; mode <= SN_EXTRAPOLATE_SLOPE; mode++) {
        if (SN_FBX_EXTRAPOLATION_LETTERS[mode] != letter) continue;
        bool has_end = repetitions.type && repetitions.integer >= 0 && repetitions.integer <= INT_MAX;
        stated = (sn_extrapolation){(sn_extrapolation_mode)mode, has_end ? (int)repetitions.integer : -1};
    }
    return stated;
}

static bool read_curve(sn_fbx_reader *reader, int object) {
    const sn_fbx_record *record = reader->objects[object].record;
    sn_curve curve = {.before = read_extrapolation(sn_fbx_child(record, "Pre-Extrapolation")),
                      .after = read_extrapolation(sn_fbx_child(record, "Post-Extrapolation"))};
    if (!read_times(reader, object, &curve) || !read_values(reader, record, &curve)) return false;
    if (curve.key_count == 0) return true;
    sn_arena *scratch = sn_arena_child(reader->scratch);
    bool is_read = read_segments(reader, scratch, record, &curve);
    sn_arena_free(scratch);
    reader->meanings[object].curve = SN_COPY(reader->arena, sn_curve, &curve, 1);
    return is_read;
}

bool sn_fbx_read_curve(sn_fbx_reader *reader, int object, bool is_percentage, const sn_curve **out) {
    if (sn_fbx_first_reading(reader, object) && !read_curve(reader, object)) return sn_fbx_blame(reader, object);
    sn_fbx_meaning *meaning = &reader->meanings[object];
    if (is_percentage && meaning->curve && !meaning->fraction_curve)
        meaning->fraction_curve = sn_curve_scaled(reader->arena, meaning->curve, 1 / SN_FBX_PERCENT);
    *out = is_percentage ? meaning->fraction_curve : meaning->curve;
    return true;
}
