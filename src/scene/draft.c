#include "scene/draft.h"

static sn_key key_of(const sn_curve *curve, int key) {
    return (sn_key){curve->times[key], curve->values[key],
                    curve->segments ? curve->segments[key] : sn_flat_segment(SN_LINEAR)};
}

static double value_of(const sn_track *track, int part, sn_ticks time, int *cursor) {
    const sn_curve *curve = track->curves[part];
    if (!curve) return track->constants[part];
    if (track->channel == SN_CHANNEL_QUATERNION &&
        sn_curve_interpolation(curve, sn_curve_key_at(curve, time, cursor)) == SN_LINEAR)
        return sn_track_quaternion(track, time, cursor).at[part];
    return sn_curve_value(curve, time, cursor);
}

/* The segment of a key that is about to follow the draft's last, ahead of the curve's key `next`. */
static sn_segment segment_for(sn_draft *draft, const sn_curve *curve, int next, sn_ticks time) {
    if (!curve) return sn_flat_segment(SN_LINEAR);
    if (next == 0)
        return sn_flat_segment(curve->before.mode == SN_EXTRAPOLATE_HOLD ? sn_curve_interpolation(curve, 0)
                                                                         : SN_LINEAR);
    sn_key *last = SN_LAST(draft->keys);
    if (next == curve->key_count)
        return last->segment =
                   sn_flat_segment(curve->after.mode == SN_EXTRAPOLATE_HOLD ? last->segment.interpolation : SN_LINEAR);
    sn_ticks length = curve->times[next] - last->time;
    return sn_segment_split(&last->segment, curve->values[next] - last->value, sn_ticks_to_seconds(length),
                            (double)(time - last->time) / (double)length);
}

static sn_draft with_keys(sn_arena *arena, const sn_track *track, int part, sn_frames added) {
    const sn_curve *curve = track->curves[part];
    sn_draft draft = curve ? (sn_draft){.before = curve->before, .after = curve->after} : (sn_draft){0};
    int count = curve ? curve->key_count : 0, next = 0, cursor = 0;
    SN_RESERVE(arena, draft.keys, count + added.count);
    for (int index = 0; index < added.count; index++) {
        sn_ticks time = added.times[index];
        while (next < count && curve->times[next] <= time)
            SN_PUSH(arena, draft.keys, key_of(curve, next++));
        if (draft.keys.count > 0 && SN_LAST(draft.keys)->time == time) continue;
        sn_key key = {time, value_of(track, part, time, &cursor), segment_for(&draft, curve, next, time)};
        SN_PUSH(arena, draft.keys, key);
    }
    while (next < count)
        SN_PUSH(arena, draft.keys, key_of(curve, next++));
    return draft;
}

/* A part of a segment whose handles overlap could need a handle longer than itself. Its two halves never do. */
static sn_frames middles_of_overlaps(sn_arena *arena, const sn_curve *curve, sn_frames added) {
    SN_LIST(sn_ticks) middles = {0};
    for (int index = 0, cursor = 0, latest = SN_NONE; curve && curve->segments && index < added.count; index++) {
        int key = sn_curve_key_at(curve, added.times[index], &cursor);
        const sn_segment *segment = &curve->segments[key];
        if (key == latest || key + 1 == curve->key_count || curve->times[key] >= added.times[index] ||
            segment->interpolation != SN_CUBIC || segment->start_weight + segment->end_weight <= 1)
            continue;
        double share = (4 + 3 * (sn_clamp(segment->start_weight, 0, 1) - sn_clamp(segment->end_weight, 0, 1))) / 8;
        SN_PUSH(arena, middles,
                curve->times[key] + (sn_ticks)((double)(curve->times[key + 1] - curve->times[key]) * share));
        latest = key;
    }
    return (sn_frames){middles.items, middles.count};
}

sn_draft sn_draft_of(sn_arena *arena, const sn_track *track, int part, sn_frames added) {
    sn_frames middles = middles_of_overlaps(arena, track->curves[part], added);
    if (middles.count == 0) return with_keys(arena, track, part, added);
    sn_draft halves = with_keys(arena, track, part, middles);
    sn_track halved = *track;
    halved.curves[part] = sn_draft_curve(arena, &halves, NULL);
    return with_keys(arena, &halved, part, added);
}

const sn_curve *sn_draft_curve(sn_arena *arena, const sn_draft *draft, const sn_curve *like) {
    int count = draft->keys.count;
    if (count == 0) return NULL;
    const sn_key *keys = draft->keys.items;
    bool is_linear = true, shares_times = like && like->key_count == count;
    for (int key = 0; key < count; key++) {
        is_linear &= keys[key].segment.interpolation == SN_LINEAR;
        shares_times = shares_times && like->times[key] == keys[key].time;
    }
    double *values = SN_ARRAY_UNSET(arena, double, count);
    sn_ticks *times = shares_times ? NULL : SN_ARRAY_UNSET(arena, sn_ticks, count);
    sn_segment *segments = is_linear ? NULL : SN_ARRAY_UNSET(arena, sn_segment, count);
    for (int key = 0; key < count; key++) {
        values[key] = keys[key].value + 0.0; /* no negative zero */
        if (times) times[key] = keys[key].time;
        if (segments) segments[key] = keys[key].segment;
    }
    sn_curve curve = {count, shares_times ? like->times : times, values, segments, draft->before, draft->after};
    return SN_COPY(arena, sn_curve, &curve, 1);
}
