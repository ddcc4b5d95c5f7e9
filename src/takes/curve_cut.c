#include "takes/curve_cut.h"

#include <string.h>

/* The keys that stay. An end key that is `moved` slides along the curve to the span's end. */
typedef struct cut {
    int first, last;
    bool first_moves, last_moves;
} cut;

static bool can_split(const sn_curve *curve, int key, bool is_quaternion) {
    if (sn_curve_interpolation(curve, key) != SN_CUBIC) return true;
    const sn_segment *segment = &curve->segments[key];
    return !is_quaternion && segment->start_weight == SN_EVEN_WEIGHT && segment->end_weight == SN_EVEN_WEIGHT;
}

static cut plan_cut(const sn_curve *curve, sn_span span, bool is_quaternion) {
    const sn_ticks *times = curve->times;
    int final = curve->key_count - 1, cursor = 0;
    if ((span.start < times[0] && curve->before.mode != SN_EXTRAPOLATE_HOLD) ||
        (span.stop > times[final] && curve->after.mode != SN_EXTRAPOLATE_HOLD))
        return (cut){0, final};
    if (span.stop < times[0]) return (cut){0, 0, .first_moves = true};
    int first = sn_curve_key_at(curve, span.start, &cursor);
    if (span.start == span.stop || first == final) return (cut){first, first, times[first] < span.start};
    int last = sn_curve_key_at(curve, span.stop, &cursor);
    if (times[last] < span.stop && last < final) last++;
    return (cut){first, last, times[first] < span.start && can_split(curve, first, is_quaternion),
                 times[last] > span.stop && can_split(curve, last - 1, is_quaternion)};
}

/* Per second, within a cubic segment of even weights. */
static double slope_at(const sn_curve *curve, int key, sn_ticks time) {
    const sn_segment *segment = &curve->segments[key];
    double seconds = sn_ticks_to_seconds(curve->times[key + 1] - curve->times[key]);
    double u = sn_ticks_to_seconds(time - curve->times[key]) / seconds, v = 1 - u;
    double mean = (curve->values[key + 1] - curve->values[key]) / seconds;
    return 6 * u * v * mean + v * (1 - 3 * u) * segment->start_slope + u * (3 * u - 2) * segment->end_slope;
}

static const sn_segment *cut_segments(const sn_cutter *cutter, const sn_curve *curve, cut plan) {
    if (!curve->segments) return NULL;
    int last = plan.last - plan.first;
    sn_segment *segments = SN_COPY(cutter->arena, sn_segment, curve->segments + plan.first, last + 1);
    if (last > 0 && plan.first_moves && segments[0].interpolation == SN_CUBIC)
        segments[0].start_slope = slope_at(curve, plan.first, cutter->span.start);
    if (plan.last_moves && segments[last - 1].interpolation == SN_CUBIC)
        segments[last].start_slope = segments[last - 1].end_slope = slope_at(curve, plan.last - 1, cutter->span.stop);
    return segments;
}

static const sn_ticks *cut_times(const sn_cutter *cutter, const sn_curve *curve, cut plan) {
    int count = plan.last - plan.first + 1;
    sn_ticks *times = SN_COPY(cutter->arena, sn_ticks, curve->times + plan.first, count);
    if (plan.first_moves) times[0] = cutter->span.start;
    if (plan.last_moves) times[count - 1] = cutter->span.stop;
    const sn_curve *latest = cutter->latest;
    bool is_same = latest && latest->key_count == count && !memcmp(latest->times, times, (size_t)count * sizeof *times);
    return is_same ? latest->times : times;
}

static const sn_curve *apply_cut(sn_cutter *cutter, const sn_curve *old, cut plan, double at_start, double at_stop) {
    int count = plan.last - plan.first + 1;
    if (count == old->key_count && !plan.first_moves && !plan.last_moves) return old;
    double *values = SN_COPY(cutter->arena, double, old->values + plan.first, count);
    if (plan.first_moves) values[0] = at_start;
    if (plan.last_moves) values[count - 1] = at_stop;
    sn_curve curve = {count, cut_times(cutter, old, plan), values, cut_segments(cutter, old, plan)};
    return cutter->latest = SN_COPY(cutter->arena, sn_curve, &curve, 1);
}

const sn_curve *sn_cut_curve(sn_cutter *cutter, const sn_curve *curve) {
    if (!curve) return NULL;
    int cursor = 0;
    double at_start = sn_curve_value(curve, cutter->span.start, &cursor);
    double at_stop = sn_curve_value(curve, cutter->span.stop, &cursor);
    return apply_cut(cutter, curve, plan_cut(curve, cutter->span, false), at_start, at_stop);
}

static void cut_quaternion(sn_cutter *cutter, sn_track *track) {
    cut plan = plan_cut(track->curves[0], cutter->span, true);
    int cursor = 0;
    sn_quat at_start = sn_track_quaternion(track, cutter->span.start, &cursor);
    sn_quat at_stop = sn_track_quaternion(track, cutter->span.stop, &cursor);
    for (int part = 0; part < 4; part++)
        track->curves[part] = apply_cut(cutter, track->curves[part], plan, at_start.at[part], at_stop.at[part]);
}

void sn_cut_track(sn_cutter *cutter, sn_track *track) {
    if (track->channel == SN_CHANNEL_QUATERNION && track->curves[0]) {
        cut_quaternion(cutter, track);
        return;
    }
    for (int part = 0; part < 4; part++)
        track->curves[part] = sn_cut_curve(cutter, track->curves[part]);
}
