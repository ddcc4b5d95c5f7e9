#include "scene/take.h"

#include "base/limits.h"

#include <stdlib.h>

enum { CHANNEL_COUNT = SN_CHANNEL_PROPERTY + 1 };

sn_layer *sn_take_add_layer(sn_arena *arena, sn_take *take, const char *name) {
    SN_PUSH(arena, take->layers, (sn_layer){.name = name, .weight = 1});
    return SN_LAST(take->layers);
}

bool sn_take_has_tracks(const sn_take *take) {
    for (int layer = 0; layer < take->layers.count; layer++)
        if (take->layers.items[layer].tracks.count) return true;
    return false;
}

typedef struct ranked_event {
    sn_event event;
    int rank;
} ranked_event;

static int compare_events(const void *left, const void *right) {
    const ranked_event *a = left, *b = right;
    if (a->event.time != b->event.time) return a->event.time < b->event.time ? -1 : 1;
    return a->rank - b->rank;
}

void sn_take_sort_events(sn_arena *arena, sn_take *take) {
    sn_arena *scratch = sn_arena_child(arena);
    ranked_event *ranked = SN_ARRAY_UNSET(scratch, ranked_event, take->events.count);
    for (int index = 0; index < take->events.count; index++)
        ranked[index] = (ranked_event){take->events.items[index], index};
    qsort(ranked, (size_t)take->events.count, sizeof *ranked, compare_events);
    for (int index = 0; index < take->events.count; index++)
        take->events.items[index] = ranked[index].event;
    sn_arena_free(scratch);
}

bool sn_take_frames(sn_arena *arena, const sn_take *take, sn_rate rate, sn_frames *out, sn_error *err) {
    double count = round(sn_ticks_to_frames(rate, SN_MAX(take->stop - take->start, 0))) + 1;
    if (count > SN_MAX_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "take \"%s\" has %.0f frames, and the limit is %d; use a lower frame rate",
                       take->name, count, SN_MAX_FRAMES);
    sn_ticks *times = SN_ARRAY_UNSET(arena, sn_ticks, count);
    *out = (sn_frames){times, (int)count};
    for (int frame = 0; frame < out->count; frame++)
        times[frame] = take->start + sn_frame_to_ticks(rate, frame);
    return true;
}

int sn_channel_width(sn_channel channel) {
    switch (channel) {
    case SN_CHANNEL_QUATERNION: return 4;
    case SN_CHANNEL_VISIBILITY:
    case SN_CHANNEL_MORPH:
    case SN_CHANNEL_LENS: return 1;
    default: return 3;
    }
}

int64_t sn_property_key(int node, sn_channel channel, int index) {
    int64_t kind = sn_channel_is_rotation(channel) ? SN_CHANNEL_EULER : channel;
    return ((int64_t)node * CHANNEL_COUNT + kind) << 32 | (uint32_t)index;
}

static inline sn_quat key_quaternion(const sn_track *track, int key) {
    const sn_curve *const *curves = track->curves;
    return sn_q_unit(
        sn_q(curves[0]->values[key], curves[1]->values[key], curves[2]->values[key], curves[3]->values[key]));
}

sn_quat sn_track_quaternion(const sn_track *track, sn_ticks time, int *cursor) {
    const sn_curve *curve = track->curves[0];
    const double *constants = track->constants;
    if (!curve) return sn_q_unit(sn_q(constants[0], constants[1], constants[2], constants[3]));
    int key = sn_curve_key_at(curve, time, cursor);
    sn_ticks since = time - curve->times[key];
    if (since == 0) return key_quaternion(track, key);
    if (since > 0 && key + 1 < curve->key_count && sn_curve_interpolation(curve, key) == SN_LINEAR) {
        double share = (double)since / (double)(curve->times[key + 1] - curve->times[key]);
        return sn_q_slerp(key_quaternion(track, key), key_quaternion(track, key + 1), share);
    }
    sn_quat q;
    for (int part = 0; part < 4; part++)
        q.at[part] = sn_curve_value(track->curves[part], time, cursor);
    return sn_q_unit(q);
}

static bool is_still(const sn_track *track, int key) {
    for (int part = 0; part < 4; part++)
        if (track->curves[part]->values[key] != track->curves[part]->values[key + 1]) return false;
    return sn_curve_interpolation(track->curves[0], key) == SN_LINEAR;
}

typedef struct frame_span {
    int64_t first;
    int count;
} frame_span;

/* The frames, counted from the first key, that need a key of their own between this key and the next. */
static frame_span frames_after_key(const sn_track *track, int key, sn_rate rate) {
    const sn_curve *curve = track->curves[0];
    if (key + 1 == curve->key_count) return (frame_span){0};
    double from = sn_ticks_to_frames(rate, curve->times[key] - curve->times[0]);
    double to = sn_ticks_to_frames(rate, curve->times[key + 1] - curve->times[0]);
    if (to - from < 1 + 2 * SN_ON_FRAME || to > SN_MAX_FRAMES || sn_curve_steps_after(curve, key) ||
        is_still(track, key))
        return (frame_span){0};
    int64_t first = (int64_t)ceil(from + SN_ON_FRAME), last = (int64_t)floor(to - SN_ON_FRAME);
    return (frame_span){first, (int)(last - first + 1)};
}

/* The times and segments of the Euler curves, without their values. */
static sn_curve euler_keys(sn_arena *arena, const sn_track *track, sn_rate rate) {
    const sn_curve *source = track->curves[0];
    sn_curve keys = *source;
    bool has_steps = false;
    for (int key = 0; key < source->key_count; key++) {
        keys.key_count += frames_after_key(track, key, rate).count;
        has_steps |= sn_curve_steps_after(source, key);
    }
    keys.segments = NULL;
    if (keys.key_count == source->key_count && !has_steps) return keys;

    sn_ticks *times = SN_ARRAY_UNSET(arena, sn_ticks, keys.key_count);
    sn_segment *segments = has_steps ? SN_ARRAY(arena, sn_segment, keys.key_count) : NULL;
    for (int key = 0, filled = 0; key < source->key_count; key++) {
        if (segments && sn_curve_steps_after(source, key)) segments[filled] = source->segments[key];
        times[filled++] = source->times[key];
        frame_span added = frames_after_key(track, key, rate);
        for (int frame = 0; frame < added.count; frame++)
            times[filled++] = source->times[0] + sn_frame_to_ticks(rate, added.first + frame);
    }
    keys.times = times;
    keys.segments = segments;
    return keys;
}

sn_track sn_track_to_euler(sn_arena *arena, const sn_track *track, sn_euler_order order, sn_vec3 near, sn_rate rate) {
    sn_track euler = {.node = track->node, .channel = SN_CHANNEL_EULER};
    int cursor = 0;
    sn_ticks start = track->curves[0] ? track->curves[0]->times[0] : 0;
    near = sn_euler_from_quat(sn_track_quaternion(track, start, &cursor), order, near);
    for (int axis = 0; axis < 3; axis++)
        euler.constants[axis] = near.at[axis];
    if (!track->curves[0]) return euler;

    sn_curve keys = euler_keys(arena, track, rate);
    double *angles[3];
    for (int axis = 0; axis < 3; axis++) {
        keys.values = angles[axis] = SN_ARRAY_UNSET(arena, double, keys.key_count);
        euler.curves[axis] = SN_COPY(arena, sn_curve, &keys, 1);
    }
    for (int key = 0; key < keys.key_count; key++) {
        near = sn_euler_from_quat(sn_track_quaternion(track, keys.times[key], &cursor), order, near);
        for (int axis = 0; axis < 3; axis++)
            angles[axis][key] = near.at[axis];
    }
    return euler;
}
