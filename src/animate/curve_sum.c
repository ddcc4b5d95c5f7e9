#include "animate/curve_sum.h"

#include "animate/moments.h"
#include "scene/draft.h"

static bool can_add(const sn_curve *curve) {
    if (!curve) return true;
    for (int key = 0; key + 1 < curve->key_count; key++) {
        const sn_segment *segment = sn_curve_interpolation(curve, key) == SN_CUBIC ? &curve->segments[key] : NULL;
        if (curve->times[key] == curve->times[key + 1] ||
            (segment && (segment->start_weight != SN_EVEN_WEIGHT || segment->end_weight != SN_EVEN_WEIGHT)))
            return false;
    }
    return curve->before.mode == SN_EXTRAPOLATE_HOLD && curve->after.mode == SN_EXTRAPOLATE_HOLD;
}

/* The way from a key to the next, with its slopes filled in. */
static sn_segment way_from(const sn_key *key) {
    sn_segment way = key->segment;
    if (way.interpolation == SN_CUBIC) return way;
    double slope = (key[1].value - key->value) / sn_ticks_to_seconds(key[1].time - key->time);
    way.start_slope = way.end_slope = slope;
    return way;
}

static bool is_still(const sn_key *key) {
    sn_segment way = way_from(key);
    return key[1].value == key->value && way.start_slope == 0 && way.end_slope == 0;
}

static bool add_ways(const sn_key *a, double a_factor, const sn_key *b, double b_factor, sn_segment *out) {
    sn_segment first = way_from(a), second = way_from(b);
    sn_interpolation one = first.interpolation, other = second.interpolation;
    if (is_still(b))
        other = one;
    else if (is_still(a))
        one = other;
    if (one != other && (one == SN_HOLD || one == SN_HOLD_NEXT || other == SN_HOLD || other == SN_HOLD_NEXT))
        return false;
    *out = sn_flat_segment(one == other ? one : SN_CUBIC);
    if (out->interpolation != SN_CUBIC) return true;
    out->start_slope = first.start_slope * a_factor + second.start_slope * b_factor;
    out->end_slope = first.end_slope * a_factor + second.end_slope * b_factor;
    return true;
}

bool sn_track_sum(sn_arena *arena, const sn_track *a, double a_factor, const sn_track *b, double b_factor, int width,
                  sn_track *out) {
    sn_arena *scratch = sn_arena_child(arena);
    bool is_exact = true;
    *out = (sn_track){b->node, b->channel, b->index};
    for (int part = 0; is_exact && part < width; part++) {
        sn_time_list times = {0};
        if (a_factor != 0) sn_add_key_times(scratch, &times, a->curves[part]);
        sn_add_key_times(scratch, &times, b->curves[part]);
        sn_frames keys = sn_distinct_times(times);
        is_exact = (a_factor == 0 || can_add(a->curves[part])) && can_add(b->curves[part]);
        sn_draft sum = sn_draft_of(scratch, a_factor == 0 ? &(sn_track){0} : a, part, keys),
                 second = sn_draft_of(scratch, b, part, keys);
        for (int key = 0; is_exact && key < keys.count; key++) {
            sn_key *own = &sum.keys.items[key], *other = &second.keys.items[key];
            sn_segment way = sn_flat_segment(key ? own[-1].segment.interpolation : SN_LINEAR);
            is_exact = key + 1 == keys.count || add_ways(own, a_factor, other, b_factor, &way);
            *own = (sn_key){own->time, own->value * a_factor + other->value * b_factor, way};
        }
        out->constants[part] = a->constants[part] * a_factor + b->constants[part] * b_factor;
        if (is_exact) out->curves[part] = sn_draft_curve(arena, &sum, part ? out->curves[part - 1] : NULL);
    }
    sn_arena_free(scratch);
    return is_exact;
}
