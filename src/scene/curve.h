/* One number over time. A curve never changes once a scene holds it: an edit makes a new one. */
#pragma once

#include "base/arena.h"
#include "math/time.h"

typedef enum sn_interpolation {
    SN_LINEAR,
    SN_HOLD,      /* this key's value until the next key */
    SN_HOLD_NEXT, /* the next key's value from just after this key */
    SN_CUBIC,
} sn_interpolation;

/* The way from one key to the next. Readers work automatic and TCB tangents out into these. */
typedef struct sn_segment {
    sn_interpolation interpolation;
    double start_slope, end_slope;   /* per second */
    double start_weight, end_weight; /* each Bezier handle's share of the segment's time */
} sn_segment;

#define SN_EVEN_WEIGHT (1.0 / 3)

typedef enum sn_extrapolation_mode {
    SN_EXTRAPOLATE_HOLD,
    SN_EXTRAPOLATE_REPEAT,
    SN_EXTRAPOLATE_MIRROR,
    SN_EXTRAPOLATE_ACCUMULATE, /* repeats, each copy starting where the last one ended */
    SN_EXTRAPOLATE_SLOPE,
} sn_extrapolation_mode;

typedef struct sn_extrapolation {
    sn_extrapolation_mode mode;
    int repetitions; /* negative: without end */
} sn_extrapolation;

typedef struct sn_curve {
    int key_count;              /* at least 1 */
    const sn_ticks *times;      /* never falling; curves may share one array, which speeds up sampling */
    const double *values;       /* finite */
    const sn_segment *segments; /* one for each key; NULL if all are linear */
    sn_extrapolation before, after;
} sn_curve;

/* Borrows both arrays. */
const sn_curve *sn_curve_linear(sn_arena *arena, const sn_ticks *times, const double *values, int key_count);

/* `cursor` remembers the last key, which makes playing forward cost the same at any length. Start it at 0. */
double sn_curve_value(const sn_curve *curve, sn_ticks time, int *cursor);

/* The last key at or before `time`, or else the first. `cursor` as above. */
int sn_curve_key_at(const sn_curve *curve, sn_ticks time, int *cursor);

static inline sn_interpolation sn_curve_interpolation(const sn_curve *curve, int key) {
    return curve->segments ? curve->segments[key].interpolation : SN_LINEAR;
}

static inline bool sn_curve_steps_after(const sn_curve *curve, int key) {
    sn_interpolation interpolation = sn_curve_interpolation(curve, key);
    return interpolation == SN_HOLD || interpolation == SN_HOLD_NEXT;
}

/* Makes the segment its own first part, up to a share of its time between 0 and 1, and returns the second part. */
sn_segment sn_segment_split(sn_segment *segment, double rise, double seconds, double share);

/* The curve's values, and so its slopes, times a factor. */
const sn_curve *sn_curve_scaled(sn_arena *arena, const sn_curve *curve, double factor);
