/* Several frames side by side, laid out so that a compiler turns a loop over the lanes into vector instructions.
 * Such a loop calls the same inline functions as scalar code does, so both give the same bits on any processor. */
#pragma once

#include "math/quat.h"

enum { SN_LANES = 16 };

/* Marks a function that loops over lanes. Where it can, the program also holds a copy for AVX2, chosen at start-up.
 * CMakeLists.txt gives the files named *_lanes.c the flags that such loops need. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && defined(__GLIBC__) && !defined(SN_SANITIZE)
#define SN_VECTORIZED __attribute__((flatten, target_clones("avx2", "default")))
#elif defined(__GNUC__) && !defined(SN_SANITIZE)
#define SN_VECTORIZED __attribute__((flatten))
#else
#define SN_VECTORIZED
#endif

typedef struct sn_vec3_lanes {
    double at[3][SN_LANES];
} sn_vec3_lanes;

typedef struct sn_quat_lanes {
    double at[4][SN_LANES];
} sn_quat_lanes;

static inline sn_vec3 sn_v3_lane(const sn_vec3_lanes *lanes, int lane) {
    return sn_v3(lanes->at[0][lane], lanes->at[1][lane], lanes->at[2][lane]);
}

static inline void sn_v3_set_lane(sn_vec3_lanes *lanes, int lane, sn_vec3 v) {
    lanes->at[0][lane] = v.x;
    lanes->at[1][lane] = v.y;
    lanes->at[2][lane] = v.z;
}

static inline sn_quat sn_q_lane(const sn_quat_lanes *lanes, int lane) {
    return sn_q(lanes->at[0][lane], lanes->at[1][lane], lanes->at[2][lane], lanes->at[3][lane]);
}

static inline void sn_q_set_lane(sn_quat_lanes *lanes, int lane, sn_quat q) {
    lanes->at[0][lane] = q.x;
    lanes->at[1][lane] = q.y;
    lanes->at[2][lane] = q.z;
    lanes->at[3][lane] = q.w;
}

/* sn_q_unit of each. */
void sn_q_unit_lanes(sn_quat_lanes *lanes);
