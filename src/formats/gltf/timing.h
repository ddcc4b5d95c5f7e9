/* From glTF's times, which are 32-bit seconds with no frame rate, to frames and ticks. */
#pragma once

#include "base/list.h"
#include "math/time.h"

/* The times of one sampler, never falling. */
typedef struct sn_gltf_times {
    const double *seconds;
    int count;
} sn_gltf_times;

/* The rate that keys were baked at, or else a usual rate on whose frames they lie, or else 30. */
sn_rate sn_gltf_infer_rate(sn_arena *arena, const sn_gltf_times *samplers, int sampler_count);

/* Whether two times differ by no more than the rounding of a 32-bit float or of six decimals. */
bool sn_gltf_same_time(double a, double b);

/* The exact tick of a frame if the time stands for one. */
sn_ticks sn_gltf_snap_time(double seconds, sn_rate rate);
