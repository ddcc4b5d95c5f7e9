#include "takes/strand.h"

static bool cycles(const sn_curve *curve) {
    return curve->before.mode != SN_EXTRAPOLATE_HOLD || curve->after.mode != SN_EXTRAPOLATE_HOLD;
}

static bool must_stay(const sn_curve *curve, int key, const sn_take *take) {
    if (key == 0 || key + 1 == curve->key_count) return true;
    const sn_ticks *time = &curve->times[key];
    return time[-1] < take->start || time[1] > take->stop || time[-1] == time[0] || time[1] == time[0] ||
           sn_curve_interpolation(curve, key) != sn_curve_interpolation(curve, key - 1);
}

bool sn_strand_start(sn_arena *arena, sn_track *track, int first_part, int part_count, const sn_take *take,
                     sn_strand *out) {
    *out = (sn_strand){track, first_part, part_count, .source.channel = track->channel};
    const sn_curve *model = track->curves[first_part];
    if (!model || model->key_count <= 2 || cycles(model)) return false;
    for (int part = 0; part < part_count; part++)
        out->source.curves[part] = track->curves[first_part + part];
    out->kept = SN_ARRAY_UNSET(arena, bool, model->key_count);
    for (int key = 0; key < model->key_count; key++)
        out->kept[key] = must_stay(model, key, take);
    return true;
}

static sn_segment joined_segment(const sn_curve *curve, int from, int to) {
    sn_segment segment = curve->segments[from];
    if (to == from + 1) return segment;
    segment.end_slope = curve->segments[to - 1].end_slope;
    segment.start_weight = segment.end_weight = SN_EVEN_WEIGHT;
    return segment;
}

/* `thinned` has the strand's curves from 0. */
static double distance_at(sn_strand *strand, const sn_track *thinned, sn_ticks time) {
    int cursor = 0;
    if (thinned->channel == SN_CHANNEL_QUATERNION) {
        sn_quat source = sn_track_quaternion(&strand->source, time, &strand->cursor);
        double agreement = sn_q_dot(source, sn_track_quaternion(thinned, time, &cursor));
        return 2 * sqrt(fmax(1 - agreement * agreement, 0));
    }
    double sum = 0;
    for (int part = 0; part < strand->part_count; part++) {
        double gap = sn_curve_value(strand->source.curves[part], time, &strand->cursor) -
                     sn_curve_value(thinned->curves[part], time, &cursor);
        sum += gap * gap;
    }
    return sqrt(sum);
}

/* The usual case, a baked FBX curve, without the evaluator. */
static bool line_fits(const sn_curve *curve, int from, int to, double tolerance) {
    double slope = (curve->values[to] - curve->values[from]) / (double)(curve->times[to] - curve->times[from]);
    for (int key = from + 1; key < to; key++)
        if (fabs(curve->values[from] + slope * (double)(curve->times[key] - curve->times[from]) - curve->values[key]) >
            tolerance)
            return false;
    return true;
}

static bool one_segment_fits(sn_strand *strand, int from, int to, double tolerance) {
    const sn_curve *keys = sn_strand_keys(strand);
    sn_interpolation interpolation = sn_curve_interpolation(keys, from);
    if (strand->part_count == 1 && interpolation == SN_LINEAR) return line_fits(keys, from, to, tolerance);
    const sn_ticks times[] = {keys->times[from], keys->times[to]};
    double values[4][2];
    sn_segment segments[4][2] = {0};
    sn_curve curves[4];
    sn_track joined = {.channel = strand->source.channel};
    for (int part = 0; part < strand->part_count; part++) {
        const sn_curve *source = strand->source.curves[part];
        values[part][0] = source->values[from];
        values[part][1] = source->values[to];
        if (source->segments) segments[part][0] = joined_segment(source, from, to);
        curves[part] = (sn_curve){2, times, values[part], segments[part]};
        joined.curves[part] = &curves[part];
    }
    for (int key = from; key < to; key++) {
        sn_ticks time = keys->times[key], halfway = time + (keys->times[key + 1] - time) / 2;
        if (key > from && distance_at(strand, &joined, time) > tolerance) return false;
        if (interpolation != SN_LINEAR && distance_at(strand, &joined, halfway) > tolerance) return false;
    }
    return true;
}

/* By doubling and then halving, so that a long still stretch costs little more than its length. */
static int furthest_fit(sn_strand *strand, int from, int limit, double tolerance) {
    int good = from + 1, bad = limit + 1;
    for (bool grows = true; bad - good > 1;) {
        int next = grows ? SN_MIN(good + (good - from), limit) : good + (bad - good) / 2;
        bool fits = one_segment_fits(strand, from, next, tolerance);
        *(fits ? &good : &bad) = next;
        grows = grows && fits;
    }
    return good;
}

void sn_strand_fit(sn_strand *strand, double tolerance) {
    for (int from = 0, limit = 1; limit < sn_strand_keys(strand)->key_count; limit++) {
        while (strand->kept[limit] && from < limit) {
            from = furthest_fit(strand, from, limit, tolerance);
            strand->kept[from] = true;
        }
    }
}

static const sn_curve *thinned_curve(sn_arena *arena, const sn_curve *source, const int *keys, const sn_ticks *times,
                                     int count) {
    if (count == source->key_count) return source;
    double *values = SN_ARRAY_UNSET(arena, double, count);
    sn_segment *segments = source->segments ? SN_ARRAY_UNSET(arena, sn_segment, count) : NULL;
    for (int i = 0; i < count; i++) {
        values[i] = source->values[keys[i]];
        if (segments) segments[i] = joined_segment(source, keys[i], i + 1 < count ? keys[i + 1] : keys[i] + 1);
    }
    return SN_COPY(arena, sn_curve, (&(sn_curve){count, times, values, segments}), 1);
}

void sn_strand_apply(sn_arena *arena, const sn_strand *strand) {
    const sn_curve *model = sn_strand_keys(strand);
    int count = 0;
    for (int key = 0; key < model->key_count; key++)
        count += strand->kept[key];
    int *keys = SN_ARRAY(arena, int, count);
    sn_ticks *times = SN_ARRAY_UNSET(arena, sn_ticks, count);
    for (int key = 0, next = 0; key < model->key_count; key++) {
        if (!strand->kept[key]) continue;
        times[next] = model->times[key];
        keys[next++] = key;
    }
    for (int part = 0; part < strand->part_count; part++)
        strand->track->curves[strand->first_part + part] =
            thinned_curve(arena, strand->source.curves[part], keys, times, count);
}

double sn_strand_error(sn_strand *strand, sn_ticks time) {
    sn_track thinned = {.channel = strand->source.channel};
    for (int part = 0; part < strand->part_count; part++)
        thinned.curves[part] = strand->track->curves[strand->first_part + part];
    return distance_at(strand, &thinned, time);
}
