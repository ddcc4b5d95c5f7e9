#include "cutscene/joining.h"

#include "takes/curve_cut.h"

/* Exporters round times, so a key this near an end of its span, in frames, is the key of that end. */
static const double SAME_TIME = 1e-3;

static void add_key(sn_joiner *joiner, sn_ticks time, double value, sn_segment segment) {
    SN_PUSH(joiner->scratch, joiner->keys, (sn_key){time, value, segment});
}

static void add_still(sn_joiner *joiner, sn_span span, double value, sn_segment flat) {
    if (joiner->ends_still && SN_LAST(joiner->keys)->value == value) {
        SN_LAST(joiner->keys)->time = span.stop;
        return;
    }
    add_key(joiner, span.start, value, flat);
    if (span.stop > span.start) add_key(joiner, span.stop, value, flat);
    joiner->ends_still = span.stop > span.start;
}

static bool is_still(const sn_curve *curve) {
    for (int key = 0; key + 1 < curve->key_count; key++) {
        const sn_segment *segment = curve->segments ? &curve->segments[key] : NULL;
        bool swings = segment && segment->interpolation == SN_CUBIC && (segment->start_slope || segment->end_slope);
        if (swings || curve->values[key + 1] != curve->values[key]) return false;
    }
    return true;
}

/* Whether its keys alone say all that it does in the span, and none lies outside. */
static bool fits(const sn_curve *curve, sn_span span) {
    sn_ticks first = curve->times[0], last = curve->times[curve->key_count - 1];
    return (first == span.start || (first > span.start && curve->before.mode == SN_EXTRAPOLATE_HOLD)) &&
           (last == span.stop || (last < span.stop && curve->after.mode == SN_EXTRAPOLATE_HOLD));
}

static void add_samples(sn_joiner *joiner, const sn_curve *curve, sn_placing placing, sn_segment flat) {
    int64_t last = llround(sn_ticks_to_frames(joiner->rate, placing.from.stop - placing.from.start));
    int cursor = 0;
    for (int64_t frame = 0; frame <= last; frame++) {
        sn_ticks since = sn_frame_to_ticks(joiner->rate, frame);
        add_key(joiner, placing.to + since, sn_curve_value(curve, placing.from.start + since, &cursor), flat);
    }
}

static void add_keys(sn_joiner *joiner, const sn_curve *curve, sn_placing placing, sn_segment flat) {
    sn_ticks shift = placing.to - placing.from.start, slack = sn_frames_to_ticks(joiner->rate, SAME_TIME);
    if (curve->times[0] > placing.from.start + slack) add_key(joiner, placing.to, curve->values[0], flat);
    for (int key = 0; key < curve->key_count; key++) {
        sn_ticks time =
            key == 0 && curve->times[0] <= placing.from.start + slack ? placing.from.start : curve->times[key];
        add_key(joiner, time + shift, curve->values[key],
                curve->segments ? curve->segments[key] : sn_flat_segment(SN_LINEAR));
    }
    sn_key *last = SN_LAST(joiner->keys);
    last->segment = flat;
    if (last->time >= placing.from.stop + shift - slack)
        last->time = placing.from.stop + shift;
    else
        add_key(joiner, placing.from.stop + shift, last->value, flat);
}

static void add_piece(sn_joiner *joiner, sn_arena *scratch, const sn_piece *piece, int part, sn_segment flat) {
    sn_span from = piece->placing.from, to = {piece->placing.to, piece->placing.to + from.stop - from.start};
    const sn_curve *whole = piece->curves[part], *cut = sn_cut_curve(&(sn_cutter){scratch, from}, whole);
    bool has_own_keys = cut && fits(cut, from);
    if (!cut || (has_own_keys && is_still(cut))) {
        add_still(joiner, to, cut ? cut->values[0] : piece->constants.at[part], flat);
    } else {
        (has_own_keys ? add_keys : add_samples)(joiner, has_own_keys ? cut : whole, piece->placing, flat);
        joiner->ends_still = false;
    }
    SN_LAST(joiner->keys)->segment = sn_flat_segment(SN_HOLD);
}

static bool same_segment(const sn_segment *a, const sn_segment *b) {
    return a->interpolation == b->interpolation &&
           (a->interpolation != SN_CUBIC || (a->start_slope == b->start_slope && a->end_slope == b->end_slope &&
                                             a->start_weight == b->start_weight && a->end_weight == b->end_weight));
}

static bool has_same_timing(const sn_joiner *joiner, const sn_curve *other) {
    sn_segment linear = sn_flat_segment(SN_LINEAR);
    for (int i = 0; i < other->key_count; i++) {
        const sn_key *key = &joiner->keys.items[i];
        if (key->time != other->times[i] ||
            (i + 1 < other->key_count && !same_segment(&key->segment, other->segments ? &other->segments[i] : &linear)))
            return false;
    }
    return true;
}

static void set_timing(const sn_joiner *joiner, sn_curve *curve) {
    bool is_linear = true;
    for (int i = 0; i + 1 < curve->key_count; i++)
        is_linear &= joiner->keys.items[i].segment.interpolation == SN_LINEAR;
    sn_ticks *times = SN_ARRAY_UNSET(joiner->arena, sn_ticks, curve->key_count);
    sn_segment *segments = is_linear ? NULL : SN_ARRAY_UNSET(joiner->arena, sn_segment, curve->key_count);
    for (int i = 0; i < curve->key_count; i++) {
        times[i] = joiner->keys.items[i].time;
        if (segments) segments[i] = joiner->keys.items[i].segment;
    }
    curve->times = times;
    curve->segments = segments;
}

/* Segments take five times the memory of values, so a skeleton's curves had better share them. */
static const sn_curve *curve_of_keys(sn_joiner *joiner) {
    int count = joiner->keys.count, like = sn_map_get(&joiner->made_by_length, count);
    sn_curve *curve = SN_NEW(joiner->arena, sn_curve);
    curve->key_count = count;
    if (like != SN_NONE && has_same_timing(joiner, joiner->made.items[like])) {
        *curve = *joiner->made.items[like];
    } else {
        set_timing(joiner, curve);
        sn_map_put(joiner->scratch, &joiner->made_by_length, count, joiner->made.count);
        SN_PUSH(joiner->scratch, joiner->made, curve);
    }
    double *values = SN_ARRAY_UNSET(joiner->arena, double, count);
    for (int i = 0; i < count; i++)
        values[i] = joiner->keys.items[i].value;
    curve->values = values;
    return curve;
}

const sn_curve *sn_join_pieces(sn_joiner *joiner, const sn_piece *pieces, int count, int part, bool is_discrete) {
    sn_arena *scratch = sn_arena_child(joiner->scratch);
    joiner->keys.count = 0;
    joiner->ends_still = false;
    for (int i = 0; i < count; i++)
        add_piece(joiner, scratch, &pieces[i], part, sn_flat_segment(is_discrete ? SN_HOLD : SN_LINEAR));
    sn_arena_free(scratch);
    return curve_of_keys(joiner);
}
