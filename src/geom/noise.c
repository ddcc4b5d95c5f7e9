#include "geom/noise.h"

#include <stdint.h>

static const double PERIOD = 0x1p24; /* keeps a cell's number within an int */
static const double GAIN = 1.4;      /* random slopes seldom come near their bound */

static uint64_t scrambled(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* The plane that a corner's random height and slope give. */
static double corner_value(const int cell[3], sn_vec3 offset) {
    uint64_t bits = 0x9E3779B97F4A7C15U;
    for (int axis = 0; axis < 3; axis++)
        bits = scrambled(bits + (uint64_t)cell[axis]);
    double value = 0.4 * ((double)(bits >> 48) / 0x1p15 - 1);
    for (int axis = 0; axis < 3; axis++)
        value += offset.at[axis] * ((double)((bits >> (16 * axis)) & 0xFFFF) / 0x1p15 - 1);
    return value;
}

double sn_noise(sn_vec3 place) {
    int cell[3];
    sn_vec3 inside, eased;
    for (int axis = 0; axis < 3; axis++) {
        double coordinate = isfinite(place.at[axis]) ? remainder(place.at[axis], PERIOD) : 0;
        cell[axis] = (int)floor(coordinate);
        double t = inside.at[axis] = coordinate - cell[axis];
        eased.at[axis] = t * t * t * (t * (6 * t - 15) + 10);
    }
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        sn_vec3 offset;
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int side = corner >> axis & 1;
            at[axis] = cell[axis] + side;
            offset.at[axis] = inside.at[axis] - side;
            weight *= side ? eased.at[axis] : 1 - eased.at[axis];
        }
        if (weight > 0) sum += weight * corner_value(at, offset);
    }
    return sn_clamp(GAIN * sum, -1, 1);
}
