/* Works FBX's tangent modes out into plain slopes and weights. */
#pragma once

#include "formats/fbx/schema.h"

/* Keys share their attributes in runs. */
typedef struct sn_fbx_key_runs {
    int count;
    const int *lengths, *flags;
    const sn_fbx_key_data *data;
} sn_fbx_key_runs;

/* One segment for each key of the curve, which the runs must cover exactly. NULL if all are linear. */
const sn_segment *sn_fbx_segments(sn_arena *arena, const sn_curve *curve, sn_fbx_key_runs runs);
