/* Trigonometry in degrees, within two or three units of a double's last place. Unlike the C library's, it is exact at
 * quarter turns, gives the same bits on every processor, and has no branch to keep a loop from being vectorized. */
#pragma once

#include "math/vec.h"

typedef struct sn_sine_pair {
    double sine, cosine;
} sn_sine_pair;

static inline sn_sine_pair sn_sine_and_cosine(double degrees) {
    const double rounder = 0x1.8p52; /* adding it leaves no fraction */
    const double meaningless = 1e15; /* a double this large no longer tells one degree from the next */
    degrees = fabs(degrees) > meaningless ? 0 : degrees;
    /* These steps down to an eighth of a turn are all exact. */
    double turn = degrees - 360 * (degrees * (1.0 / 360) + rounder - rounder), size = fabs(turn);
    double quarter = size > 90 ? 180 - size : size, eighth = quarter > 45 ? 90 - quarter : quarter;
    double x = eighth * SN_RADIANS, x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    /* Taylor's series, in pairs of terms that need not wait for each other. */
    double odd =
        (-1.0 / 6 + x2 * (1.0 / 120)) + x4 * (-1.0 / 5040 + x2 * (1.0 / 362880)) +
        x8 * ((-1.0 / 39916800 + x2 * (1.0 / 6227020800)) + x4 * (-1.0 / 1307674368000 + x2 * (1.0 / 355687428096000)));
    double even =
        (-1.0 / 2 + x2 * (1.0 / 24)) + x4 * (-1.0 / 720 + x2 * (1.0 / 40320)) +
        x8 * ((-1.0 / 3628800 + x2 * (1.0 / 479001600)) + x4 * (-1.0 / 87178291200 + x2 * (1.0 / 20922789888000)));
    double small = x + x * x2 * odd, large = 1 + x2 * even;
    double sine = quarter > 45 ? large : small, cosine = quarter > 45 ? small : large;
    return (sn_sine_pair){turn < 0 ? -sine : sine, size > 90 ? -cosine : cosine};
}

/* The direction of the point (x, y), from -180 to 180, as atan2 gives it. */
static inline double sn_arctangent(double y, double x) {
    const double tan_11_25 = 0.198912367379658, tan_22_5 = 0.41421356237309503, tan_33_75 = 0.6681786379192989;
    double across = fabs(x), up = fabs(y), small = up > across ? across : up, large = up > across ? up : across;
    /* Turning back by 0, 22.5 or 45 degrees leaves a tangent of at most a fifth. */
    double slope = small > tan_11_25 * large ? tan_22_5 : 0, start = small > tan_11_25 * large ? 22.5 : 0;
    slope = small > tan_33_75 * large ? 1 : slope;
    start = small > tan_33_75 * large ? 45 : start;
    double run = large + slope * small, t = (small - slope * large) / (run == 0 ? 1 : run);
    double t2 = t * t, t4 = t2 * t2, t8 = t4 * t4;
    double series =
        (-1.0 / 3 + t2 * (1.0 / 5)) + t4 * (-1.0 / 7 + t2 * (1.0 / 9)) +
        t8 * ((-1.0 / 11 + t2 * (1.0 / 13)) + t4 * (-1.0 / 15 + t2 * (1.0 / 17)) + t8 * (-1.0 / 19 + t2 * (1.0 / 21)));
    double eighth = start + (t + t * t2 * series) * (1 / SN_RADIANS);
    double quarter = up > across ? 90 - eighth : eighth;
    return copysign(x < 0 ? 180 - quarter : quarter, y);
}
