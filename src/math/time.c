#include "math/time.h"

#include "math/vec.h"

#define LONGEST_TIME (100 * 365.25 * 24 * 60 * 60) /* seconds */
#define SLOWEST_FPS 0.001
#define FASTEST_FPS 100000
#define SAME_FPS 1e-12 /* relative */

/* Wide enough to read 23.98 as 24000/1001, and well under the thousandth that parts such a rate from a whole one. */
#define TYPED_RATE_TOLERANCE 3e-4

enum {
    LARGEST_TERM = 1000000, /* of a rate's fraction */
    NTSC_FRAMES = 1000,
    NTSC_SECONDS = 1001,
    NTSC_FAMILY = 3, /* divides every nominal rate that has an NTSC twin: 15, 24, 30, 48, 60, 120 */
};

sn_ticks sn_seconds_to_ticks(double seconds) {
    return isnan(seconds) ? 0 : llround(sn_clamp(seconds, -LONGEST_TIME, LONGEST_TIME) * SN_TICKS_PER_SECOND);
}

/* By continued fractions, whose steps are in lowest terms. */
static sn_rate closest_fraction(double fps) {
    sn_rate earlier = {0, 1}, rate = {1, 0};
    for (double rest = fps;;) {
        double whole = floor(rest);
        double frames = whole * rate.frames + earlier.frames, seconds = whole * rate.seconds + earlier.seconds;
        if (frames > LARGEST_TERM || seconds > LARGEST_TERM) return rate;
        earlier = rate;
        rate = (sn_rate){(int32_t)frames, (int32_t)seconds};
        if (rest == whole || fabs(sn_rate_fps(rate) - fps) <= SAME_FPS * fps) return rate;
        rest = 1 / (rest - whole);
    }
}

sn_rate sn_rate_from_fps(double fps, double tolerance) {
    fps = isnan(fps) ? SLOWEST_FPS : sn_clamp(fps, SLOWEST_FPS, FASTEST_FPS);
    double whole = round(fps);
    double ntsc = NTSC_FAMILY * round(fps * NTSC_SECONDS / NTSC_FRAMES / NTSC_FAMILY) * NTSC_FRAMES / NTSC_SECONDS;
    double standard = fabs(ntsc - fps) < fabs(whole - fps) ? ntsc : whole;
    return closest_fraction(standard > 0 && fabs(standard - fps) <= tolerance * fps ? standard : fps);
}

sn_rate sn_rate_from_typed(double fps) {
    return sn_rate_from_fps(fps, TYPED_RATE_TOLERANCE);
}

sn_ticks sn_frame_to_ticks(sn_rate rate, int64_t frame) {
    double seconds = (double)frame / sn_rate_fps(rate);
    if (fabs(seconds) >= LONGEST_TIME) return sn_seconds_to_ticks(seconds);
    /* The whole ticks of a frame are kept apart from the fraction, so that long takes stay exact. */
    int64_t period = (int64_t)rate.seconds * SN_TICKS_PER_SECOND, leftover = period % rate.frames;
    return frame * (period / rate.frames) + (leftover ? llround((double)frame * (double)leftover / rate.frames) : 0);
}

sn_ticks sn_frames_to_ticks(sn_rate rate, double frames) {
    double fps = sn_rate_fps(rate), whole = floor(frames);
    if (fabs(frames / fps) >= LONGEST_TIME) return sn_seconds_to_ticks(frames / fps);
    return sn_frame_to_ticks(rate, (int64_t)whole) + sn_seconds_to_ticks((frames - whole) / fps);
}

double sn_ticks_to_frames(sn_rate rate, sn_ticks time) {
    return (double)time * rate.frames / ((double)rate.seconds * SN_TICKS_PER_SECOND);
}
