/* A curve while it is being edited: a list of keys that may change. */
#pragma once

#include "scene/take.h"

typedef struct sn_key {
    sn_ticks time;
    double value;
    sn_segment segment; /* the way to the next key */
} sn_key;

typedef struct sn_draft {
    SN_LIST(sn_key) keys;
    sn_extrapolation before, after;
} sn_draft;

static inline sn_segment sn_flat_segment(sn_interpolation interpolation) {
    return (sn_segment){interpolation, .start_weight = SN_EVEN_WEIGHT, .end_weight = SN_EVEN_WEIGHT};
}

/* One component of a track, with further keys at these rising times that leave its shape as it is. A component
 * without a curve gets just those. Beyond the ends of a curve that cycles, only the added keys keep their values. */
sn_draft sn_draft_of(sn_arena *arena, const sn_track *track, int part, sn_frames added);

/* NULL if it has no keys. If its times are those of `like`, which may be NULL, the two share them. */
const sn_curve *sn_draft_curve(sn_arena *arena, const sn_draft *draft, const sn_curve *like);
