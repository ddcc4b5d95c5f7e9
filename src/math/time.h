/* Time as an integer, and frame rates as fractions. A range of frames includes both of its ends. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef int64_t sn_ticks;

#define SN_TICKS_PER_SECOND 705600000

/* Frames in a second, in lowest terms: {30000, 1001} is 29.97 fps. */
typedef struct sn_rate {
    int32_t frames, seconds;
} sn_rate;

static inline double sn_ticks_to_seconds(sn_ticks time) {
    return (double)time / SN_TICKS_PER_SECOND;
}
static inline double sn_rate_fps(sn_rate rate) {
    return (double)rate.frames / rate.seconds;
}
static inline bool sn_rate_equal(sn_rate a, sn_rate b) {
    return a.frames == b.frames && a.seconds == b.seconds;
}

/* Rounds to the nearest tick. Holds to 100 years either way, so that differences cannot overflow; NaN gives 0. */
sn_ticks sn_seconds_to_ticks(double seconds);

/* The rate that a rounded figure stands for: a whole or NTSC rate if one is within `tolerance` (relative), the
 * nearer if both are, and otherwise the closest fraction. Holds to 0.001 .. 100,000 fps. */
sn_rate sn_rate_from_fps(double fps, double tolerance);

/* The rate that a user means: 23.98 and 29.97 are the exact NTSC rates. */
sn_rate sn_rate_from_typed(double fps);

sn_ticks sn_frame_to_ticks(sn_rate rate, int64_t frame);
sn_ticks sn_frames_to_ticks(sn_rate rate, double frames); /* as exact, and between frames too */
double sn_ticks_to_frames(sn_rate rate, sn_ticks time);
