/* For loops over a fixed number of floats, which compilers turn into vector code as long as they hold no branch. */
#pragma once

#include "render/image.h"

#include <string.h>

enum { SN_LANES = 16 };

/* Builds a function for wide vectors too, and picks one when the program starts. Both give the same bits. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(SN_SANITIZE)
#define SN_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define SN_WIDE
#endif

static inline float sn_lane_positive(float value) {
    return (value + fabsf(value)) * 0.5F;
}

static inline float sn_lane_up_to_1(float value) {
    return 1 - sn_lane_positive(1 - value);
}

static inline float sn_lane_lerp(float from, float to, float share) {
    return from + (to - from) * share;
}

/* A float this large holds no fraction, so adding it rounds. */
#define SN_LANE_ROUNDER 12582912.0F

/* From 0 to 1. Unlike a cast, it is defined for any other value too. */
static inline uint32_t sn_lane_byte(float value) {
    float rounded = value * 255 + SN_LANE_ROUNDER;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits & 255;
}

static inline sn_rgb sn_lane_rgb(float red, float green, float blue) {
    return sn_lane_byte(red) << 16 | sn_lane_byte(green) << 8 | sn_lane_byte(blue);
}
