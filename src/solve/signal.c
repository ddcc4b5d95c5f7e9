#include "solve/signal.h"

#include "base/list.h"

/* The normal equations are tridiagonal. Eliminating them as springs in series only ever adds positive terms, so it
 * stays accurate when the stiffness is many orders above the weights. */
double *sn_signal_fit(sn_arena *arena, const sn_signal_wishes *wishes) {
    int count = wishes->count;
    double *fit = SN_ARRAY_UNSET(arena, double, count), *firmness = SN_ARRAY_UNSET(arena, double, count);
    for (int i = 0; i < count; i++) {
        double weight = wishes->weights ? wishes->weights[i] : 1, carried = 0, expected = 0;
        if (i > 0) {
            carried = firmness[i - 1] * wishes->stiffness[i] / (firmness[i - 1] + wishes->stiffness[i]);
            expected = fit[i - 1] + (wishes->steps ? wishes->steps[i] : 0);
        }
        firmness[i] = weight + carried;
        fit[i] = (weight * wishes->values[i] + carried * expected) / firmness[i];
    }
    for (int i = count - 1; i > 0; i--) {
        double expected = fit[i] - (wishes->steps ? wishes->steps[i] : 0);
        fit[i - 1] += (expected - fit[i - 1]) * wishes->stiffness[i] / (firmness[i - 1] + wishes->stiffness[i]);
    }
    return fit;
}

static double *running_maximum(sn_arena *arena, const double *values, int count, int radius) {
    double *peaks = SN_ARRAY_UNSET(arena, double, count);
    int *falling = SN_ARRAY_UNSET(arena, int, count), first = 0, end = 0, next = 0;
    for (int i = 0; i < count; i++) {
        for (; next < count && next <= i + radius; next++) {
            while (end > first && values[falling[end - 1]] <= values[next])
                end--;
            falling[end++] = next;
        }
        if (falling[first] < i - radius) first++;
        peaks[i] = values[falling[first]];
    }
    return peaks;
}

/* Every peak within the radius of a sample is at least that sample, so their mean is too. */
double *sn_signal_envelope(sn_arena *arena, const double *values, int count, int radius) {
    double *envelope = running_maximum(arena, values, count, radius), *sums = SN_ARRAY(arena, double, count + 1);
    for (int i = 0; i < count; i++)
        sums[i + 1] = sums[i] + envelope[i];
    for (int i = 0; i < count; i++) {
        int first = SN_MAX(i - radius, 0), end = SN_MIN(i + radius + 1, count);
        envelope[i] = (sums[end] - sums[first]) / (end - first);
    }
    return envelope;
}
