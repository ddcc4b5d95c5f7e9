#include "solve/low_pass.h"

#include "math/vec.h"

#define SETTLING_CYCLES 3 /* of the cutoff, until the filter has forgotten how it started */
#define MOST_MARGIN 8     /* times the length */

static void run_filter(double *values, int count, int direction, double warped) {
    double square = warped * warped, scale = 1 / (1 + sqrt(2) * warped + square);
    double gain = square * scale, first = 2 * (square - 1) * scale, second = (1 - sqrt(2) * warped + square) * scale;
    double carried = 0, carried_twice = 0;
    for (int i = 0, at = direction > 0 ? 0 : count - 1; i < count; i++, at += direction) {
        double in = values[at] * gain, out = in + carried;
        carried = 2 * in - first * out + carried_twice;
        carried_twice = in - second * out;
        values[at] = out;
    }
}

void sn_low_pass(sn_arena *arena, double *values, int count, double cutoff) {
    if (count < 3) return;
    int last = count - 1, margin = (int)fmin(SETTLING_CYCLES / fmin(cutoff, 0.5 - cutoff), (double)MOST_MARGIN * count);
    double start = values[0], slope = (values[last] - start) / last;
    sn_arena *scratch = sn_arena_child(arena);
    /* Less the line between its ends and turned over about them, the signal goes on without a kink. */
    double *padded = SN_ARRAY_UNSET(scratch, double, count + 2 * margin);
    for (int i = -margin; i < count + margin; i++) {
        int phase = (i % (2 * last) + 2 * last) % (2 * last), at = phase <= last ? phase : 2 * last - phase;
        padded[i + margin] = (phase <= last ? 1 : -1) * (values[at] - start - slope * at);
    }
    /* Two passes would take the cutoff down to a quarter of its power, so each has a higher one. */
    double warped = sn_tan(SN_PI * cutoff) / sn_pow(sqrt(2) - 1, 0.25);
    run_filter(padded, count + 2 * margin, 1, warped);
    run_filter(padded, count + 2 * margin, -1, warped);
    for (int i = 1; i < last; i++)
        values[i] = padded[i + margin] + start + slope * i;
    sn_arena_free(scratch);
}
