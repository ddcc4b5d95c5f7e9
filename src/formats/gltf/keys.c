#include "formats/gltf/keys.h"

#include <string.h>

static sn_interpolation interpolation_of(const sn_curve *curve) {
    return curve->key_count > 1 ? sn_curve_interpolation(curve, 0) : SN_LINEAR;
}

static const sn_curve *first_curve(sn_gltf_keys keys) {
    for (int i = 0; i < keys.width; i++)
        if (keys.columns[i].curve) return keys.columns[i].curve;
    return NULL;
}

static bool keyed_alike(const sn_curve *a, const sn_curve *b) {
    return a->key_count == b->key_count && interpolation_of(a) == interpolation_of(b) &&
           (a->times == b->times || memcmp(a->times, b->times, (size_t)a->key_count * sizeof(sn_ticks)) == 0);
}

/* Morphs have a track each, but share a sampler. Where their keys differ, all are keyed on every frame. */
static bool share_times(sn_gltf_writer *writer, const sn_take *take, sn_gltf_keys keys, sn_error *err) {
    const sn_curve *first = first_curve(keys);
    bool alike = true;
    for (int i = 0; i < keys.width; i++)
        alike &= !keys.columns[i].curve || keyed_alike(first, keys.columns[i].curve);
    if (alike) return true;
    sn_frames frames;
    if (!sn_take_frames(writer->arena, take, writer->scene->rate, &frames, err)) return false;
    sn_ticks *times = SN_COPY(writer->arena, sn_ticks, frames.times, frames.count);
    times[frames.count - 1] = take->stop;
    for (int i = 0; i < keys.width; i++) {
        if (!keys.columns[i].curve) continue;
        double *values = SN_ARRAY_UNSET(writer->arena, double, frames.count);
        for (int frame = 0, cursor = 0; frame < frames.count; frame++)
            values[frame] = sn_curve_value(keys.columns[i].curve, times[frame], &cursor);
        keys.columns[i].curve = sn_curve_linear(writer->arena, times, values, frames.count);
    }
    return true;
}

/* The same motion, with a key at each end of the take. */
static const sn_curve *spanning(sn_arena *arena, const sn_curve *curve, const sn_take *take) {
    int last = curve->key_count - 1, ahead = curve->times[0] > take->start, behind = curve->times[last] < take->stop;
    int count = ahead + curve->key_count + behind;
    sn_ticks *times = SN_ARRAY_UNSET(arena, sn_ticks, count);
    double *values = SN_ARRAY_UNSET(arena, double, count);
    sn_segment *segments = SN_ARRAY_UNSET(arena, sn_segment, count);
    const sn_segment flat = {interpolation_of(curve), 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
    for (int key = 0; key < count; key++) {
        int own = key - ahead;
        times[key] = own < 0 ? take->start : own > last ? take->stop : curve->times[own];
        values[key] = curve->values[own < 0 ? 0 : SN_MIN(own, last)];
        segments[key] = curve->segments && own >= 0 && own < last ? curve->segments[own] : flat;
    }
    sn_curve *padded = SN_NEW(arena, sn_curve);
    *padded = (sn_curve){count, times, values, segments};
    return padded;
}

static int write_input(sn_gltf_writer *writer, sn_gltf_clock *clock, const sn_curve *curve) {
    int accessor = sn_map_get_pointer(&clock->inputs, curve->times);
    if (accessor != SN_NONE &&
        sn_gltf_int(sn_gltf_record(&writer->draft, SN_GLTF_ACCESSORS, accessor), "count", 0) == curve->key_count)
        return accessor;
    float *seconds = SN_ARRAY_UNSET(writer->arena, float, curve->key_count);
    for (int key = 0; key < curve->key_count; key++) {
        seconds[key] = (float)sn_ticks_to_seconds(SN_MAX(curve->times[key] - clock->zero, 0));
        /* Times must still rise as floats. */
        if (key > 0 && seconds[key] <= seconds[key - 1])
            seconds[key] = nextafterf(SN_MAX(seconds[key - 1], FLT_EPSILON), INFINITY);
    }
    sn_gltf_floats floats = {seconds, curve->key_count, 1, 1};
    accessor = sn_gltf_add_bounded_floats(&writer->draft, floats, SN_GLTF_OTHER_DATA);
    sn_map_put_pointer(writer->arena, &clock->inputs, curve->times, accessor);
    return accessor;
}

static double value_at(const sn_gltf_column *column, int key) {
    return column->curve ? column->curve->values[key] : column->constant;
}

/* `step` is the distance from one key's row to the next. */
static void fill_values(sn_gltf_keys keys, int count, float *rows, size_t step) {
    for (int i = 0; i < keys.width; i++)
        for (int key = 0; key < count; key++)
            rows[key * step + i] = sn_gltf_float(value_at(&keys.columns[i], key));
}

/* Some engines blend without looking for the short way round, so neighbours get the same sign where that is safe. */
static void fill_rotations(sn_gltf_keys keys, int count, bool cubic, float *rows, size_t step) {
    sn_quat previous = {0};
    for (int key = 0; key < count; key++) {
        sn_quat rotation;
        for (int i = 0; i < 4; i++)
            rotation.at[i] = value_at(&keys.columns[i], key);
        previous = cubic ? sn_q_unit(rotation) : sn_q_nearest(sn_q_unit(rotation), previous);
        for (int i = 0; i < 4; i++)
            rows[key * step + i] = sn_gltf_float(previous.at[i]);
    }
}

/* A cubic key has three rows: the slope that arrives, the value, and the slope that leaves. */
static void fill_slopes(sn_gltf_keys keys, int count, float *rows) {
    for (int i = 0; i < keys.width; i++) {
        const sn_curve *curve = keys.columns[i].curve;
        for (size_t key = 0; curve && key + 1 < (size_t)count; key++) {
            rows[(3 * key + 2) * keys.width + i] = sn_gltf_float(curve->segments[key].start_slope);
            rows[(3 * key + 3) * keys.width + i] = sn_gltf_float(curve->segments[key].end_slope);
        }
    }
}

static int write_switches(sn_gltf_writer *writer, const sn_curve *curve) {
    uint8_t *bytes = SN_ARRAY_UNSET(writer->arena, uint8_t, curve->key_count);
    for (int key = 0; key < curve->key_count; key++)
        bytes[key] = curve->values[key] != 0;
    return sn_gltf_add_bytes(&writer->draft, bytes, curve->key_count);
}

static int write_output(sn_gltf_writer *writer, sn_gltf_keys keys, int count, bool cubic) {
    if (keys.is_switch) return write_switches(writer, keys.columns[0].curve);
    size_t step = (size_t)keys.width * (cubic ? 3 : 1);
    sn_arena *scratch = sn_arena_child(writer->arena);
    float *rows = SN_ARRAY(scratch, float, (size_t)count *step), *values = cubic ? rows + keys.width : rows;
    if (keys.path == SN_GLTF_ROTATION)
        fill_rotations(keys, count, cubic, values, step);
    else
        fill_values(keys, count, values, step);
    if (cubic) fill_slopes(keys, count, rows);
    int width = keys.path == SN_GLTF_WEIGHTS ? 1 : keys.width;
    sn_gltf_floats floats = {rows, (int)(step * count / width), width, width};
    int accessor = sn_gltf_add_floats(&writer->draft, floats, SN_GLTF_OTHER_DATA);
    sn_arena_free(scratch);
    return accessor;
}

bool sn_gltf_write_sampler(sn_gltf_writer *writer, sn_gltf_clock *clock, sn_gltf_keys keys, json_t *samplers,
                           sn_error *err) {
    const sn_take *take = clock->take;
    if (!first_curve(keys))
        keys.columns[0].curve = sn_curve_linear(writer->arena, &take->start, &keys.columns[0].constant, 1);
    if (!share_times(writer, take, keys, err)) return false;
    for (int i = 0; keys.spans_take && i < keys.width; i++)
        if (keys.columns[i].curve) keys.columns[i].curve = spanning(writer->arena, keys.columns[i].curve, take);

    const sn_curve *lead = first_curve(keys);
    sn_interpolation interpolation = keys.is_switch ? SN_HOLD : interpolation_of(lead);
    json_t *sampler = json_object();
    json_array_append_new(samplers, sampler);
    sn_gltf_set_int(sampler, "input", write_input(writer, clock, lead));
    sn_gltf_set_int(sampler, "output", write_output(writer, keys, lead->key_count, interpolation == SN_CUBIC));
    if (interpolation != SN_LINEAR)
        sn_gltf_set(sampler, "interpolation", json_string(interpolation == SN_CUBIC ? "CUBICSPLINE" : "STEP"));
    return true;
}
