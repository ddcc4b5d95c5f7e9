/* A low-pass filter without lag. */
#pragma once

#include "base/arena.h"

/* Runs a second-order Butterworth filter forwards and backwards over evenly spaced values, in place. `cutoff` is in
 * cycles a sample, below 0.5, and a wave of it keeps half its power. Both ends stay, and so does a straight line. */
void sn_low_pass(sn_arena *arena, double *values, int count, double cutoff);
