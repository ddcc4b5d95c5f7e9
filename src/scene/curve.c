#include "scene/curve.h"

#include "base/list.h"
#include "math/vec.h"

#define TIME_PRECISION 1e-14 /* as a share of a segment */

enum { MOST_SOLVER_STEPS = 60 };

const sn_curve *sn_curve_linear(sn_arena *arena, const sn_ticks *times, const double *values, int key_count) {
    sn_curve curve = {.key_count = key_count, .times = times, .values = values};
    return SN_COPY(arena, sn_curve, &curve, 1);
}

static bool key_covers(const sn_curve *curve, int key, sn_ticks time) {
    return key < curve->key_count && curve->times[key] <= time &&
           (key + 1 == curve->key_count || time < curve->times[key + 1]);
}

int sn_curve_key_at(const sn_curve *curve, sn_ticks time, int *cursor) {
    if (key_covers(curve, *cursor, time)) return *cursor;
    if (key_covers(curve, *cursor + 1, time)) return ++*cursor;
    int low = 0, high = curve->key_count;
    /* Baked keys are evenly spaced, so their place can be worked out. */
    double share =
        ((double)time - (double)curve->times[0]) / ((double)curve->times[high - 1] - (double)curve->times[0] + 1);
    int guess = (int)(sn_clamp(share, 0, 1) * (high - 1) + 0.5);
    if (key_covers(curve, guess, time)) return *cursor = guess;
    if (guess > 0 && key_covers(curve, guess - 1, time)) return *cursor = guess - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (curve->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return *cursor = low;
}

static double bezier(double from, double first_handle, double second_handle, double to, double u) {
    double v = 1 - u;
    return v * v * (v * from + 3 * u * first_handle) + u * u * (3 * v * second_handle + u * to);
}

/* Where the segment's time curve reaches `share`. Newton's method, held within bounds because the curve may be flat. */
static double bezier_parameter(double first_handle, double second_handle, double share) {
    double u = share, low = 0, high = 1;
    for (int step = 0; step < MOST_SOLVER_STEPS; step++) {
        double miss = bezier(0, first_handle, second_handle, 1, u) - share, v = 1 - u;
        if (fabs(miss) < TIME_PRECISION) break;
        *(miss > 0 ? &high : &low) = u;
        double slope =
            3 * (v * v * first_handle + 2 * u * v * (second_handle - first_handle) + u * u * (1 - second_handle));
        double next = slope > 0 ? u - miss / slope : low;
        u = next > low && next < high ? next : (low + high) / 2;
    }
    return u;
}

static double cubic_parameter(double start, double end, double share) {
    return start == SN_EVEN_WEIGHT && end == SN_EVEN_WEIGHT ? share : bezier_parameter(start, 1 - end, share);
}

static double cubic_value(const sn_segment *segment, double from, double to, double seconds, double share) {
    double start = sn_clamp(segment->start_weight, 0, 1), end = sn_clamp(segment->end_weight, 0, 1);
    double u = cubic_parameter(start, end, share), rise = to - from;
    return from + bezier(0, start * seconds * segment->start_slope, rise - end * seconds * segment->end_slope, rise, u);
}

/* De Casteljau's construction on one coordinate: the inner handles of both halves, in order. */
static void split_handles(double first_handle, double second_handle, double to, double u, double out[4]) {
    double middle = sn_lerp(first_handle, second_handle, u);
    out[0] = first_handle * u;
    out[3] = sn_lerp(second_handle, to, u);
    out[1] = sn_lerp(out[0], middle, u);
    out[2] = sn_lerp(middle, out[3], u);
}

sn_segment sn_segment_split(sn_segment *segment, double rise, double seconds, double share) {
    sn_segment second = *segment;
    if (segment->interpolation != SN_CUBIC) return second;
    double start = sn_clamp(segment->start_weight, 0, 1), end = sn_clamp(segment->end_weight, 0, 1);
    double u = cubic_parameter(start, end, share), x[4], y[4];
    split_handles(start, 1 - end, 1, u, x);
    split_handles(start * seconds * segment->start_slope, rise - end * seconds * segment->end_slope, rise, u, y);
    segment->end_slope = second.start_slope = x[2] > x[1] ? (y[2] - y[1]) / ((x[2] - x[1]) * seconds) : 0;
    if (start == SN_EVEN_WEIGHT && end == SN_EVEN_WEIGHT) return second;
    segment->start_weight = x[0] / share;
    segment->end_weight = (share - x[1]) / share;
    second.start_weight = (x[2] - share) / (1 - share);
    second.end_weight = (1 - x[3]) / (1 - share);
    return second;
}

/* `time` is not before the first key, nor after the last. */
static double value_within(const sn_curve *curve, sn_ticks time, int *cursor) {
    int key = sn_curve_key_at(curve, time, cursor);
    if (curve->times[key] == time) return curve->values[key];
    double from = curve->values[key], to = curve->values[key + 1];
    sn_ticks length = curve->times[key + 1] - curve->times[key];
    double share = (double)(time - curve->times[key]) / (double)length;
    switch (sn_curve_interpolation(curve, key)) {
    case SN_HOLD: return from;
    case SN_HOLD_NEXT: return to;
    case SN_CUBIC: return cubic_value(&curve->segments[key], from, to, sn_ticks_to_seconds(length), share);
    case SN_LINEAR: break;
    }
    return sn_lerp(from, to, share);
}

/* Per second, on the inner side of the first or the last key. */
static double end_slope(const sn_curve *curve, bool after) {
    int key = after ? curve->key_count - 2 : 0;
    sn_interpolation interpolation = sn_curve_interpolation(curve, key);
    if (interpolation == SN_CUBIC) return after ? curve->segments[key].end_slope : curve->segments[key].start_slope;
    sn_ticks length = curve->times[key + 1] - curve->times[key];
    if (interpolation != SN_LINEAR || length == 0) return 0;
    return (curve->values[key + 1] - curve->values[key]) / sn_ticks_to_seconds(length);
}

static double value_outside(const sn_curve *curve, sn_ticks time, int *cursor) {
    int last = curve->key_count - 1;
    bool after = time > curve->times[last];
    int near = after ? last : 0, far = last - near, outwards = after ? 1 : -1;
    sn_extrapolation rule = after ? curve->after : curve->before;
    sn_ticks span = curve->times[last] - curve->times[0], beyond = (time - curve->times[near]) * outwards;
    if (rule.mode == SN_EXTRAPOLATE_HOLD || span == 0) return curve->values[near];
    if (rule.mode == SN_EXTRAPOLATE_SLOPE)
        return curve->values[near] + end_slope(curve, after) * sn_ticks_to_seconds(beyond * outwards);

    int64_t copy = (beyond - 1) / span + 1; /* counted from 1 */
    double gain = rule.mode == SN_EXTRAPOLATE_ACCUMULATE ? curve->values[near] - curve->values[far] : 0;
    /* As in the Autodesk SDK, spent mirrors go back to the end key's value even after an odd number. */
    if (rule.repetitions >= 0 && copy > rule.repetitions) return curve->values[near] + gain * rule.repetitions;
    sn_ticks into_copy = (beyond - (copy - 1) * span) * outwards;
    bool reversed = rule.mode == SN_EXTRAPOLATE_MIRROR && copy % 2 == 1;
    sn_ticks inside = reversed ? curve->times[near] - into_copy : curve->times[far] + into_copy;
    return value_within(curve, inside, cursor) + gain * (double)copy;
}

double sn_curve_value(const sn_curve *curve, sn_ticks time, int *cursor) {
    if (time < curve->times[0] || time > curve->times[curve->key_count - 1]) return value_outside(curve, time, cursor);
    return value_within(curve, time, cursor);
}

const sn_curve *sn_curve_scaled(sn_arena *arena, const sn_curve *curve, double factor) {
    if (factor == 1) return curve;
    double *values = SN_ARRAY_UNSET(arena, double, curve->key_count);
    for (int key = 0; key < curve->key_count; key++)
        values[key] = curve->values[key] * factor + 0.0; /* no negative zero */
    sn_segment *segments = curve->segments ? SN_COPY(arena, sn_segment, curve->segments, curve->key_count) : NULL;
    for (int key = 0; segments && key < curve->key_count; key++) {
        segments[key].start_slope *= factor;
        segments[key].end_slope *= factor;
    }
    sn_curve *scaled = SN_COPY(arena, sn_curve, curve, 1);
    scaled->values = values;
    scaled->segments = segments;
    return scaled;
}
