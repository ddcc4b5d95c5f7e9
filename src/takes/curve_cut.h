/* Cuts curves down to a span of time without changing any value within it. */
#pragma once

#include "op/times.h"

/* Start one as {arena, span}. */
typedef struct sn_cutter {
    sn_arena *arena;
    sn_span span;
    const sn_curve *latest; /* whose times the next curve shares if they are equal */
} sn_cutter;

/* A segment that crosses an end gets a key there. One that no file could hold exactly in two parts (weighted
 * tangents, or a cubic quaternion) keeps its outer key instead, and a curve whose cycles show in the span stays
 * whole. NULL gives NULL. */
const sn_curve *sn_cut_curve(sn_cutter *cutter, const sn_curve *curve);
void sn_cut_track(sn_cutter *cutter, sn_track *track);
