/* Makes one curve of spans of others. For the reel only. */
#pragma once

#include "cutscene/reel.h"
#include "scene/draft.h"

/* What a property shows during one span. */
typedef struct sn_piece {
    sn_placing placing;
    sn_vec3 constants; /* of the components without a curve */
    const sn_curve *curves[3];
} sn_piece;

/* Start one as {arena, scratch, rate}. */
typedef struct sn_joiner {
    sn_arena *arena, *scratch;
    sn_rate rate;
    SN_LIST(sn_key) keys;
    bool ends_still;                /* the last two keys are the ends of a span in which nothing changes */
    SN_LIST(const sn_curve *) made; /* whose times and segments later curves share */
    sn_map made_by_length;
} sn_joiner;

/* The pieces are in time order, and do not overlap. */
const sn_curve *sn_join_pieces(sn_joiner *joiner, const sn_piece *pieces, int count, int part, bool is_discrete);
