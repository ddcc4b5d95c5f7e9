/* Turns one slot's values into the keys, codes and residuals of runtime/clip_format.h. */
#pragma once

#include "base/arena.h"
#include "math/quat.h"

#include <stdint.h>

/* Four lanes of a track. A position or a scale leaves the last at 0. */
typedef sn_quat sn_lanes;

typedef struct sn_track_plan {
    const sn_lanes *targets;
    int frame_count, shift;
    int kind;    /* SN_RT_ROTATION, SN_RT_POSITION or SN_RT_SCALE */
    double step; /* between the values that a lane can take */
    /* A rotation may be given a longer step about one axis of its joint: a bone's twist moves little. */
    sn_vec3 twist_axis;
    double twist_step;
} sn_track_plan;

typedef struct sn_coded_track {
    uint32_t slot;
    float step[4], low[4];
    uint8_t key_widths[4];
    int32_t (*fields)[4]; /* for each frame: its key, or its residual */
    uint8_t (*codes)[4];  /* for each segment */
    int64_t bits;         /* about what it adds to a clip */
} sn_coded_track;

/* With room for that many frames. */
sn_coded_track sn_coded_track_new(sn_arena *arena, int frame_count, int shift);

/* `decoded` receives what the runtime will give at each frame, to within its rounding. */
void sn_code_track(const sn_track_plan *plan, sn_coded_track *track, sn_lanes *decoded);

/* Whether it keeps one value all through the segment. */
bool sn_track_lies_still(const sn_coded_track *track, int frame_count, int shift, int segment);
