#include "scene/take.h"

#include "base/limits.h"
#include "base/sort.h"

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
    sn_sort(ranked, (size_t)take->events.count, sizeof *ranked, compare_events);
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

static bool is_held(const sn_track *track, int key) {
    for (int part = 0; part < 4; part++)
        if (track->curves[part]->values[key] != track->curves[part]->values[key + 1]) return false;
    return true;
}

sn_quat sn_track_quaternion(const sn_track *track, sn_ticks time, int *cursor) {
    const sn_curve *curve = track->curves[0];
    const double *constants = track->constants;
    if (!curve) return sn_q_unit(sn_q(constants[0], constants[1], constants[2], constants[3]));
    int key = sn_curve_key_at(curve, time, cursor);
    sn_ticks since = time - curve->times[key];
    if (since == 0) return key_quaternion(track, key);
    if (since > 0 && key + 1 < curve->key_count && sn_curve_interpolation(curve, key) == SN_LINEAR) {
        if (is_held(track, key)) return key_quaternion(track, key);
        double share = (double)since / (double)(curve->times[key + 1] - curve->times[key]);
        return sn_q_slerp(key_quaternion(track, key), key_quaternion(track, key + 1), share);
    }
    sn_quat q;
    for (int part = 0; part < 4; part++)
        q.at[part] = sn_curve_value(track->curves[part], time, cursor);
    return sn_q_unit(q);
}
