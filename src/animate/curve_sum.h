/* Adds two curves without baking them: a sum of cubics is a cubic on the keys of both. */
#pragma once

#include "scene/take.h"

/* The first `width` components of `a` times its factor, plus those of `b` times its own. False if that has no exact
 * form: with weighted tangents, cycles, or a step in one while the other moves. */
bool sn_track_sum(sn_arena *arena, const sn_track *a, double a_factor, const sn_track *b, double b_factor, int width,
                  sn_track *out);
