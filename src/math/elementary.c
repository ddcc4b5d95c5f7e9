#include "math/elementary.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* A constant as the sum of two doubles. */
typedef struct wide {
    double high, low;
} wide;

static const wide QUARTER_TURN = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const wide LOG_OF_2 = {0x1.62e42feep-1,
                              0x1.a39ef35793c76p-33}; /* the first is short, so that its multiples are exact */
static const double LOG_OF_10 = 2.302585092994046, ROOT_OF_HALF = 0.7071067811865476;

static double nearest_whole(double x) {
    const double rounder = 0x1.8p52; /* adding it leaves no fraction */
    return x + rounder - rounder;
}

/* Takes whole quarter turns off a finite angle. Past a million radians it is no longer exact, only repeatable. */
static inline wide reduce(double angle, int *quarters) {
    static const double parts[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69}; /* of a quarter turn */
    if (fabs(angle) > 1e6) angle = fmod(angle, 4 * QUARTER_TURN.high);
    double count = nearest_whole(angle * (1 / QUARTER_TURN.high));
    double rough = angle - count * parts[0], step = count * parts[1], nearer = rough - step;
    double tail = (rough - nearer - step) - count * parts[2], rest = nearer + tail;
    *quarters = (int)count;
    return (wide){rest, nearer - rest + tail};
}

/* Taylor's series, here and below. */
static inline double sine_of(wide angle, int quarters) {
    double x = angle.high, x2 = x * x, x4 = x2 * x2, x8 = x4 * x4, size = 0;
    if (quarters & 1) {
        double series = (1.0 / 24 - x2 * (1.0 / 720)) + x4 * (1.0 / 40320 - x2 * (1.0 / 3628800)) +
                        x8 * ((1.0 / 479001600 - x2 * (1.0 / 87178291200)) + x4 * (1.0 / 20922789888000));
        double start = 1 - x2 / 2;
        size = start + ((1 - start - x2 / 2) + (x4 * series - x * angle.low));
    } else {
        double series = (1.0 / 120 - x2 * (1.0 / 5040)) + x4 * (1.0 / 362880 - x2 * (1.0 / 39916800)) +
                        x8 * ((1.0 / 6227020800 - x2 * (1.0 / 1307674368000)) + x4 * (1.0 / 355687428096000));
        size = x + (x * x2 * (x2 * series - 1.0 / 6) + angle.low * (1 - x2 / 2));
    }
    return quarters & 2 ? -size : size;
}

double sn_sin(double angle) {
    if (angle == 0 || !isfinite(angle)) return angle == 0 ? angle : NAN;
    int quarters = 0;
    wide rest = reduce(angle, &quarters);
    return sine_of(rest, quarters);
}

double sn_cos(double angle) {
    if (!isfinite(angle)) return NAN;
    int quarters = 0;
    wide rest = reduce(angle, &quarters);
    return sine_of(rest, quarters + 1);
}

double sn_tan(double angle) {
    return sn_sin(angle) / sn_cos(angle);
}

/* From 0 to 1. It starts from the nearest eighth. */
static inline wide arctangent(double slope) {
    static const wide of_eighths[] = {{0, 0},
                                      {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                      {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                      {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                      {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                      {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                      {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                      {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                      {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    int eighths = slope < 0.125 ? 0 : (int)nearest_whole(slope * 8);
    double start = eighths * 0.125, t = eighths ? (slope - start) / (1 + slope * start) : slope;
    double t2 = t * t, t4 = t2 * t2, t8 = t4 * t4;
    double series = (t2 * (1.0 / 5) - 1.0 / 3) + t4 * (t2 * (1.0 / 9) - 1.0 / 7) +
                    t8 * ((t2 * (1.0 / 13) - 1.0 / 11) + t4 * (t2 * (1.0 / 17) - 1.0 / 15));
    return (wide){of_eighths[eighths].high, t + (t * t2 * series + of_eighths[eighths].low)};
}

double sn_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double across = fabs(x), up = fabs(y);
    bool is_steep = up > across;
    wide angle = arctangent(up == across ? up != 0 : is_steep ? across / up : up / across);
    double quarters = is_steep ? 1 : signbit(x) ? 2 : 0, sign = is_steep == (signbit(x) != 0) ? 1 : -1;
    return copysign(
        (quarters * QUARTER_TURN.high + sign * angle.high) + (quarters * QUARTER_TURN.low + sign * angle.low), y);
}

double sn_atan(double slope) {
    return sn_atan2(slope, 1);
}

double sn_asin(double sine) {
    return sn_atan2(sine, sqrt((1 - sine) * (1 + sine)));
}

double sn_acos(double cosine) {
    return sn_atan2(sqrt((1 - cosine) * (1 + cosine)), cosine);
}

double sn_exp(double x) {
    if (!(fabs(x) < 1000)) return isnan(x) ? NAN : x > 0 ? INFINITY : 0;
    double doublings = nearest_whole(x * (1 / (LOG_OF_2.high + LOG_OF_2.low)));
    double high = x - doublings * LOG_OF_2.high, low = doublings * LOG_OF_2.low;
    double r = high - low, r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
    double series = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120)) +
                    r4 * ((1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880))) +
                    r8 * ((1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800)));
    return ldexp(1 + (high + (r2 * series - low)), (int)doublings);
}

/* The logarithm of what is left of x when a power of two is taken out. */
static double log_of_rest(double x, int *doublings) {
    if (!(x > 0 && x <= DBL_MAX)) return x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN;
    double rest = frexp(x, doublings);
    if (rest < ROOT_OF_HALF) {
        rest *= 2;
        --*doublings;
    }
    double excess = rest - 1, s = excess / (2 + excess), s2 = s * s, s4 = s2 * s2, s8 = s4 * s4;
    double series =
        (2.0 / 3 + s2 * (2.0 / 5)) + s4 * (2.0 / 7 + s2 * (2.0 / 9)) +
        s8 * ((2.0 / 11 + s2 * (2.0 / 13)) + s4 * (2.0 / 15 + s2 * (2.0 / 17)) + s8 * (2.0 / 19 + s2 * (2.0 / 21)));
    return excess - s * (excess - s2 * series);
}

double sn_log(double x) {
    int doublings = 0;
    double rest = log_of_rest(x, &doublings);
    return doublings * LOG_OF_2.high + (rest + doublings * LOG_OF_2.low);
}

double sn_log2(double x) {
    int doublings = 0;
    double rest = log_of_rest(x, &doublings);
    return doublings + rest / (LOG_OF_2.high + LOG_OF_2.low);
}

double sn_log10(double x) {
    double power = sn_log(x) / LOG_OF_10, whole = round(power);
    return isfinite(whole) && sn_pow(10, whole) == x ? whole : power;
}

double sn_pow(double base, double exponent) {
    enum { LARGEST_MULTIPLIED = 64 };
    if (base == 1) return 1;
    bool is_whole = exponent == floor(exponent);
    if (!is_whole || fabs(exponent) > LARGEST_MULTIPLIED) {
        double size = sn_exp(exponent * sn_log(is_whole ? fabs(base) : base));
        return is_whole && fabs(fmod(exponent, 2)) == 1 ? copysign(size, base) : size;
    }
    double product = 1;
    for (int left = (int)fabs(exponent); left > 0; left /= 2, base *= base)
        if (left % 2) product *= base;
    return exponent < 0 ? 1 / product : product;
}

/* One of Newton's steps mends the last places. */
double sn_cbrt(double x) {
    if (x == 0 || !isfinite(x)) return x;
    double root = copysign(sn_exp(sn_log(fabs(x)) / 3), x);
    return root + (x / (root * root) - root) / 3;
}

double sn_hypot(double x, double y) {
    double scale = fabs(x) > 0x1p500 || fabs(y) > 0x1p500 ? 0x1p-600 : 1; /* so that the squares stay finite */
    x *= scale;
    y *= scale;
    return sqrt(x * x + y * y) / scale;
}
