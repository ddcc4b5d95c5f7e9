/* Filters over evenly spaced samples. Each takes time linear in their number, and none lags. */
#pragma once

#include "base/arena.h"

/* What a fitted signal x should be like. `steps` and `stiffness` at i are about the change from i - 1 to i. */
typedef struct sn_signal_wishes {
    int count;
    const double *values;
    const double *weights; /* positive; NULL for all 1 */
    const double *steps;   /* NULL for all 0 */
    const double *stiffness;
} sn_signal_wishes;

/* The x that minimizes sum(weight (x - value)^2) + sum(stiffness (change of x - step)^2). With weights of 1, a
 * stiffness of n * n smooths over about n samples. */
double *sn_signal_fit(sn_arena *arena, const sn_signal_wishes *wishes);

/* A smooth signal that is nowhere below the values, and that starts to rise 2 * radius samples ahead of them. */
double *sn_signal_envelope(sn_arena *arena, const double *values, int count, int radius);
