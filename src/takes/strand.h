/* Curves that lose their keys together: one curve, or all those of a track that has one array of times. */
#pragma once

#include "scene/take.h"

typedef struct sn_strand {
    sn_track *track; /* that receives the thinned curves */
    int first_part, part_count;
    sn_track source; /* has the strand's curves from 0 */
    bool *kept;      /* for each key */
    int cursor;
} sn_strand;

/* False if there is nothing to thin. It starts with the keys that must stay: those from the take's ends outwards, and
 * those where the kind of interpolation changes. */
bool sn_strand_start(sn_arena *arena, sn_track *track, int first_part, int part_count, const sn_take *take,
                     sn_strand *out);

static inline const sn_curve *sn_strand_keys(const sn_strand *strand) {
    return strand->source.curves[0];
}

/* Keeps enough further keys to stay within the tolerance: in the curves' own units, or radians for a quaternion. */
void sn_strand_fit(sn_strand *strand, double tolerance);

/* Puts curves with the kept keys into the track. Linear keys stay linear, and cubic ones keep their tangents. */
void sn_strand_apply(sn_arena *arena, const sn_strand *strand);

/* How far the track, as last applied, is from the source. */
double sn_strand_error(sn_strand *strand, sn_ticks time);
