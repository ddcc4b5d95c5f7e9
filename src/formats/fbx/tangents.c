#include "formats/fbx/tangents.h"

/* Past this many times its full strength, a bias adds a term that grows with the square. */
static const double STRONG_BIAS = 5, STRONG_BIAS_GAIN = 40;

/* A key between its neighbours. A chord that is missing has no length and no slope. */
typedef struct corner {
    double before, after;             /* seconds */
    double slope_before, slope_after; /* of the chords */
    double weight_before, weight_after;
} corner;

static double finite_or_zero(float value) {
    return isfinite(value) ? value : 0;
}

static corner corner_at(const sn_curve *curve, const sn_segment *segments, int key) {
    corner at = {.weight_after = segments[key].start_weight};
    if (key > 0 && curve->times[key] > curve->times[key - 1]) {
        at.before = sn_ticks_to_seconds(curve->times[key] - curve->times[key - 1]);
        at.slope_before = (curve->values[key] - curve->values[key - 1]) / at.before;
        at.weight_before = segments[key - 1].end_weight;
    }
    if (key + 1 < curve->key_count && curve->times[key + 1] > curve->times[key]) {
        at.after = sn_ticks_to_seconds(curve->times[key + 1] - curve->times[key]);
        at.slope_after = (curve->values[key + 1] - curve->values[key]) / at.after;
    }
    return at;
}

static double strong_bias_term(double bias, double sign) {
    double excess = fabs(bias) - STRONG_BIAS;
    return excess > 0 ? copysign(STRONG_BIAS_GAIN * excess * excess, sign) : 0;
}

/* Neither handle may pass the value of its neighbour. */
static double clamp_progressively(const corner *at, double slope) {
    if (at->slope_before * at->slope_after <= 0 || slope * at->slope_after <= 0) return 0;
    double most = fabs(slope);
    if (at->weight_before > 0) most = fmin(most, fabs(at->slope_before) / at->weight_before);
    if (at->weight_after > 0) most = fmin(most, fabs(at->slope_after) / at->weight_after);
    return copysign(most, slope);
}

/* A bias of 1 leans all the way to the next chord, and -1 to the previous one. */
static double automatic_slope(const corner *at, int flags, double bias) {
    if (flags & SN_FBX_KEY_TIME_INDEPENDENT) bias = 0;
    if (at->before == 0 || at->after == 0) {
        double chord = at->slope_before + at->slope_after;
        if ((flags & SN_FBX_KEY_PROGRESSIVE_CLAMP) || ((flags & SN_FBX_KEY_CLAMP) && chord == 0)) return 0;
        return chord + strong_bias_term(bias, bias);
    }
    if ((flags & SN_FBX_KEY_CLAMP) && (at->slope_before == 0 || at->slope_after == 0)) return 0;
    double share = at->before / (at->before + at->after);
    double slope = sn_lerp(at->slope_after, at->slope_before, share);
    if (!(flags & SN_FBX_KEY_TIME_INDEPENDENT)) {
        slope = (slope + sn_lerp(at->slope_before, at->slope_after, share)) / 2;
        double pull = (bias > 0 ? at->slope_after : at->slope_before) - slope;
        slope += fabs(bias) * pull + strong_bias_term(bias, pull != 0 ? pull : bias);
    }
    return flags & SN_FBX_KEY_PROGRESSIVE_CLAMP ? clamp_progressively(at, slope) : slope;
}

/* Kochanek and Bartels, 1984. `side` is -1 for the slope into the key and 1 for the slope out of it. */
static double tcb_slope(const corner *at, const sn_fbx_key_data *data, double side) {
    double scale = (1 - finite_or_zero(data->tension)) * (at->before == 0 || at->after == 0 ? 1 : 0.5);
    double continuity = side * finite_or_zero(data->continuity), bias = finite_or_zero(data->bias);
    return scale * ((1 + bias) * (1 + continuity) * at->slope_before + (1 - bias) * (1 - continuity) * at->slope_after);
}

static double weight_of(bool is_stated, uint16_t stored) {
    return is_stated ? fmin((double)stored / SN_FBX_FULL_WEIGHT, 1) : SN_EVEN_WEIGHT;
}

static sn_segment stated_segment(int flags, const sn_fbx_key_data *data) {
    sn_segment segment = {SN_LINEAR, .start_weight = SN_EVEN_WEIGHT, .end_weight = SN_EVEN_WEIGHT};
    if (flags & SN_FBX_KEY_CONSTANT) {
        segment.interpolation = flags & SN_FBX_KEY_HOLD_NEXT ? SN_HOLD_NEXT : SN_HOLD;
    } else if (flags & SN_FBX_KEY_CUBIC) {
        segment.interpolation = SN_CUBIC;
        if (flags & SN_FBX_KEY_TCB) return segment;
        segment.start_slope = finite_or_zero(data->start_slope);
        segment.end_slope = finite_or_zero(data->end_slope);
        segment.start_weight = weight_of(flags & SN_FBX_KEY_START_WEIGHT, data->start_weight);
        segment.end_weight = weight_of(flags & SN_FBX_KEY_END_WEIGHT, data->end_weight);
    }
    return segment;
}

/* A key's mode rules the slopes on both its sides. What is stored for an automatic slope is its bias. */
static void work_out_slopes(const sn_curve *curve, sn_segment *segments, int key, int flags,
                            const sn_fbx_key_data *data) {
    corner at = corner_at(curve, segments, key);
    bool is_tcb = flags & SN_FBX_KEY_TCB;
    if (key > 0 && segments[key - 1].interpolation == SN_CUBIC) {
        double *slope = &segments[key - 1].end_slope;
        *slope = is_tcb ? tcb_slope(&at, data, -1) : automatic_slope(&at, flags, -*slope / SN_FBX_PERCENT);
    }
    double *slope = &segments[key].start_slope;
    *slope = is_tcb ? tcb_slope(&at, data, 1) : automatic_slope(&at, flags, *slope / SN_FBX_PERCENT);
}

const sn_segment *sn_fbx_segments(sn_arena *arena, const sn_curve *curve, sn_fbx_key_runs runs) {
    int all_flags = 0;
    for (int run = 0; run < runs.count; run++)
        all_flags |= runs.flags[run];
    if (!(all_flags & (SN_FBX_KEY_CONSTANT | SN_FBX_KEY_CUBIC))) return NULL;
    sn_segment *segments = SN_ARRAY_UNSET(arena, sn_segment, curve->key_count);
    for (int run = 0, key = 0; run < runs.count; run++) {
        int flags = runs.flags[run];
        sn_segment stated = stated_segment(flags, &runs.data[run]);
        bool is_derived = stated.interpolation == SN_CUBIC && ((flags & SN_FBX_KEY_TCB) || !(flags & SN_FBX_KEY_USER));
        for (int i = 0; i < runs.lengths[run]; i++, key++) {
            segments[key] = stated;
            if (is_derived) work_out_slopes(curve, segments, key, flags, &runs.data[run]);
        }
    }
    return segments;
}
