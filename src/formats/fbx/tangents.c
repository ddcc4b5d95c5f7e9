#include "formats/fbx/tangents.h"

/* Past this many times its full strength, a bias adds a term that grows with the square. */
static const double STRONG_BIAS = 5, STRONG_BIAS_GAIN = 40;

/* A key between its neighbours. A chord that is missing has no length and no slope. */
typedef struct corner {
    double before, after;             /* seconds */
    double slope_before, slope_after; /* of the chords */
} corner;

static double finite_or_zero(float value) {
    return isfinite(value) ? value : 0;
}

static corner corner_at(const sn_curve *curve, int key) {
    corner at = {0};
    if (key > 0 && curve->times[key] > curve->times[key - 1]) {
        at.before = sn_ticks_to_seconds(curve->times[key] - curve->times[key - 1]);
        at.slope_before = (curve->values[key] - curve->values[key - 1]) / at.before;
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

/* Neither handle may pass the value of its neighbour, if it has the usual weight. */
static double clamp_progressively(const corner *at, double slope) {
    if (at->slope_before * at->slope_after <= 0 || slope * at->slope_after <= 0) return 0;
    double most = fmin(fabs(at->slope_before), fabs(at->slope_after)) / SN_EVEN_WEIGHT;
    return copysign(fmin(fabs(slope), most), slope);
}

/* A bias of 1 leans all the way to the next chord, and -1 to the previous one. */
static double automatic_slope(const corner *at, int flags, double bias) {
    if (!(flags & SN_FBX_KEY_AUTOMATIC)) return 0;
    if (!(flags & SN_FBX_KEY_TIME_INDEPENDENT)) flags &= ~SN_FBX_KEY_PROGRESSIVE_CLAMP;
    if (flags & SN_FBX_KEY_PROGRESSIVE_CLAMP) bias = 0;
    if (bias != 0) flags &= ~SN_FBX_KEY_TIME_INDEPENDENT;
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

typedef struct key_mode {
    int flags;
    const sn_fbx_key_data *data;
} key_mode;

static bool is_cubic(key_mode mode) {
    return (mode.flags & (SN_FBX_KEY_CUBIC | SN_FBX_KEY_CONSTANT)) == SN_FBX_KEY_CUBIC;
}

static bool is_tcb(key_mode mode) {
    return is_cubic(mode) && (mode.flags & SN_FBX_KEY_TCB);
}

static bool is_automatic(key_mode mode) {
    return is_cubic(mode) && !(mode.flags & (SN_FBX_KEY_TCB | SN_FBX_KEY_USER));
}

/* A TCB key has no room for the slope into the next one, which therefore goes on as it leaves if it can. */
static double slope_after_tcb(const corner *at, const sn_segment *leaving, key_mode mode, key_mode before) {
    if (!is_cubic(mode)) return leaving->interpolation == SN_LINEAR ? at->slope_after : 0;
    if (!(mode.flags & SN_FBX_KEY_BROKEN)) return at->after > 0 || is_automatic(mode) ? leaving->start_slope : 0;
    return is_automatic(mode) ? at->slope_before : tcb_slope(at, before.data, -1);
}

/* A cubic key's mode rules the slopes on both its sides, and the slope into any other key follows the mode of the one
 * before. What is stored for an automatic slope is its bias. These are the Autodesk SDK's rules. */
static void work_out_slopes(const sn_curve *curve, sn_segment *segments, int key, key_mode mode, key_mode before) {
    corner at = corner_at(curve, key);
    if (!is_cubic(before) && at.slope_after != 0) mode.flags &= ~SN_FBX_KEY_CLAMP;
    double *slope = &segments[key].start_slope;
    if (is_tcb(mode)) *slope = tcb_slope(&at, mode.data, 1);
    if (is_automatic(mode)) *slope = automatic_slope(&at, mode.flags, *slope / SN_FBX_PERCENT);
    if (!is_cubic(before)) return;
    slope = &segments[key - 1].end_slope;
    key_mode ruling = mode;
    if (!is_cubic(mode)) ruling.flags = (before.flags & ~SN_FBX_KEY_CLAMP) | (mode.flags & SN_FBX_KEY_CLAMP);
    if (is_tcb(mode))
        *slope = tcb_slope(&at, mode.data, -1);
    else if (is_tcb(before))
        *slope = slope_after_tcb(&at, &segments[key], mode, before);
    else if (is_automatic(ruling))
        *slope = automatic_slope(&at, ruling.flags, -*slope / SN_FBX_PERCENT);
}

static bool is_derived(key_mode mode) {
    return is_tcb(mode) || is_automatic(mode);
}

const sn_segment *sn_fbx_segments(sn_arena *arena, const sn_curve *curve, sn_fbx_key_runs runs) {
    int all_flags = 0;
    for (int run = 0; run < runs.count; run++)
        all_flags |= runs.flags[run];
    if (!(all_flags & (SN_FBX_KEY_CONSTANT | SN_FBX_KEY_CUBIC))) return NULL;
    sn_segment *segments = SN_ARRAY_UNSET(arena, sn_segment, curve->key_count);
    key_mode before = {0};
    for (int run = 0, key = 0; run < runs.count; run++) {
        key_mode mode = {runs.flags[run], &runs.data[run]};
        sn_segment stated = stated_segment(mode.flags, mode.data);
        for (int i = 0; i < runs.lengths[run]; i++, key++) {
            segments[key] = stated;
            if (is_derived(mode) || is_derived(before)) work_out_slopes(curve, segments, key, mode, before);
            before = mode;
        }
    }
    return segments;
}
