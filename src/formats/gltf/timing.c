#include "formats/gltf/timing.h"

#include "base/sort.h"

#include <float.h>
#include <math.h>

#define SHORTEST_FRAME 5e-4  /* seconds; keys that lie closer make a jump */
#define LONGEST_FRAME 0.101  /* seconds; keys that lie further apart were set by hand */
#define GAP_TOLERANCE 0.15   /* of a gap; lets times be rounded to milliseconds */
#define RATE_TOLERANCE 2e-3  /* relative */
#define FRAME_TOLERANCE 0.03 /* of a frame */
#define MOST_KEYS 0.9        /* the share that must lie on frames */
#define DECIMAL_ROUNDING 1e-6
#define FLOAT_ROUNDING (2 * FLT_EPSILON)
enum { FEWEST_BAKED_GAPS = 3 };

static const sn_rate usual_rates[] = {{30, 1},       {24, 1},       {25, 1},       {60, 1},  {50, 1}, {48, 1},
                                      {30000, 1001}, {24000, 1001}, {60000, 1001}, {120, 1}, {100, 1}};

static int compare_gaps(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The spacing that most keys have, or 0 if there is none. */
static double regular_gap(sn_arena *arena, const sn_gltf_times *samplers, int sampler_count) {
    SN_LIST(double) gaps = {0};
    for (int i = 0; i < sampler_count; i++) {
        for (int key = 1; key < samplers[i].count; key++) {
            double gap = samplers[i].seconds[key] - samplers[i].seconds[key - 1];
            if (gap >= SHORTEST_FRAME) SN_PUSH(arena, gaps, gap);
        }
    }
    if (gaps.count < FEWEST_BAKED_GAPS) return 0;
    sn_sort(gaps.items, (size_t)gaps.count, sizeof(double), compare_gaps);
    double median = gaps.items[(gaps.count - 1) / 2], sum = 0;
    int regular = 0;
    for (int i = 0; i < gaps.count; i++) {
        if (fabs(gaps.items[i] - median) > GAP_TOLERANCE * median) continue;
        sum += gaps.items[i];
        regular++;
    }
    return 2 * regular >= gaps.count && median <= LONGEST_FRAME ? sum / regular : 0;
}

static bool on_frame(double seconds, double fps) {
    return fabs(seconds * fps - round(seconds * fps)) <= FRAME_TOLERANCE;
}

/* Frames count from each sampler's first key, which need not lie on one. */
static bool keys_lie_on_frames(sn_rate rate, const sn_gltf_times *samplers, int sampler_count) {
    double fps = sn_rate_fps(rate), total = 0, fitting = 0;
    for (int i = 0; i < sampler_count; i++) {
        for (int key = 1; key < samplers[i].count; key++) {
            fitting += on_frame(samplers[i].seconds[key] - samplers[i].seconds[0], fps);
            total++;
        }
    }
    return fitting >= MOST_KEYS * total;
}

sn_rate sn_gltf_infer_rate(sn_arena *arena, const sn_gltf_times *samplers, int sampler_count) {
    double gap = regular_gap(arena, samplers, sampler_count);
    sn_rate likeliest = gap > 0 ? sn_rate_from_fps(1 / gap, RATE_TOLERANCE) : usual_rates[0];
    if (keys_lie_on_frames(likeliest, samplers, sampler_count)) return likeliest;
    for (int i = 0; i < SN_COUNT(usual_rates); i++)
        if (keys_lie_on_frames(usual_rates[i], samplers, sampler_count)) return usual_rates[i];
    return likeliest;
}

bool sn_gltf_same_time(double a, double b) {
    return fabs(a - b) <= DECIMAL_ROUNDING + FLOAT_ROUNDING * fabs(a);
}

sn_ticks sn_gltf_snap_time(double seconds, sn_rate rate) {
    double fps = sn_rate_fps(rate), frame = round(seconds * fps);
    return sn_gltf_same_time(frame / fps, seconds) ? sn_frame_to_ticks(rate, (int64_t)frame)
                                                   : sn_seconds_to_ticks(seconds);
}
