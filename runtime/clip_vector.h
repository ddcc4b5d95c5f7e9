/* Four floats at a time, on SSE2, NEON or neither. Only exactly rounded operations belong here.
 * Define SN_RT_SCALAR to use no vector instruction, or SN_RT_NO_AVX2 to stay with SSE2. */
#ifndef SINEW_CLIP_VECTOR_H
#define SINEW_CLIP_VECTOR_H

#include <stdbool.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__)
#define SN_RT_INLINE static __forceinline
#else
#define SN_RT_INLINE static inline __attribute__((always_inline, unused))
#endif

#if !defined(SN_RT_SCALAR) && (defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC)))
#define SN_RT_SSE2
#if !defined(SN_RT_NO_AVX2)
#define SN_RT_AVX2
#endif
#include <emmintrin.h>

typedef __m128 f4;

#define f4_load _mm_loadu_ps
#define f4_store _mm_storeu_ps
#define f4_set _mm_setr_ps
#define f4_all _mm_set1_ps
#define f4_add _mm_add_ps
#define f4_sub _mm_sub_ps
#define f4_mul _mm_mul_ps
#define f4_div _mm_div_ps
#define f4_sqrt _mm_sqrt_ps
#define f4_first _mm_cvtss_f32
#define f4_pick(v, a, b, c, d) _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), _MM_SHUFFLE(d, c, b, a)))
#define f4_lane(v, a) f4_pick(v, a, a, a, a)

SN_RT_INLINE f4 f4_only_last(f4 v) {
    return _mm_and_ps(v, _mm_castsi128_ps(_mm_setr_epi32(0, 0, 0, -1)));
}

SN_RT_INLINE f4 f4_with_last(f4 v, const float *last) {
    return _mm_shuffle_ps(v, _mm_shuffle_ps(_mm_load_ss(last), v, _MM_SHUFFLE(2, 2, 0, 0)), _MM_SHUFFLE(0, 2, 1, 0));
}

/* The last lane of each column repeats the third. */
SN_RT_INLINE void f4_columns(const f4 rows[3], f4 columns[4]) {
    f4 low = _mm_unpacklo_ps(rows[0], rows[1]), high = _mm_unpackhi_ps(rows[0], rows[1]);
    columns[0] = _mm_shuffle_ps(low, rows[2], _MM_SHUFFLE(0, 0, 1, 0));
    columns[1] = _mm_shuffle_ps(low, rows[2], _MM_SHUFFLE(1, 1, 3, 2));
    columns[2] = _mm_shuffle_ps(high, rows[2], _MM_SHUFFLE(2, 2, 1, 0));
    columns[3] = _mm_shuffle_ps(high, rows[2], _MM_SHUFFLE(3, 3, 3, 2));
}

#elif !defined(SN_RT_SCALAR) && (defined(__aarch64__) || defined(_M_ARM64))
#define SN_RT_NEON
#include <arm_neon.h>

typedef float32x4_t f4;

#define f4_load vld1q_f32
#define f4_store vst1q_f32
#define f4_all vdupq_n_f32
#define f4_add vaddq_f32
#define f4_sub vsubq_f32
#define f4_mul vmulq_f32
#define f4_div vdivq_f32
#define f4_sqrt vsqrtq_f32
#define f4_first(v) vgetq_lane_f32(v, 0)
#define f4_lane vdupq_laneq_f32

SN_RT_INLINE f4 f4_set(float a, float b, float c, float d) {
    const float lanes[4] = {a, b, c, d};
    return vld1q_f32(lanes);
}

SN_RT_INLINE f4 f4_pick(f4 v, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t step = 0x04040404, first = 0x03020100;
    const uint32_t bytes[4] = {a * step + first, b * step + first, c * step + first, d * step + first};
    return vreinterpretq_f32_u8(vqtbl1q_u8(vreinterpretq_u8_f32(v), vreinterpretq_u8_u32(vld1q_u32(bytes))));
}

SN_RT_INLINE f4 f4_only_last(f4 v) {
    return vcopyq_laneq_f32(vdupq_n_f32(0), 3, v, 3);
}

SN_RT_INLINE f4 f4_with_last(f4 v, const float *last) {
    return vld1q_lane_f32(last, v, 3);
}

SN_RT_INLINE void f4_columns(const f4 rows[3], f4 columns[4]) {
    f4 low = vzip1q_f32(rows[0], rows[2]), high = vzip2q_f32(rows[0], rows[2]);
    f4 other_low = vzip1q_f32(rows[1], rows[2]), other_high = vzip2q_f32(rows[1], rows[2]);
    columns[0] = vzip1q_f32(low, other_low);
    columns[1] = vzip2q_f32(low, other_low);
    columns[2] = vzip1q_f32(high, other_high);
    columns[3] = vzip2q_f32(high, other_high);
}

#else
#include <math.h>

typedef struct f4 {
    float at[4];
} f4;

#define f4_lane(v, a) f4_pick(v, a, a, a, a)

SN_RT_INLINE f4 f4_set(float a, float b, float c, float d) {
    return (f4){{a, b, c, d}};
}
SN_RT_INLINE f4 f4_load(const float *from) {
    return f4_set(from[0], from[1], from[2], from[3]);
}
SN_RT_INLINE void f4_store(float *to, f4 v) {
    memcpy(to, v.at, sizeof v.at);
}
SN_RT_INLINE f4 f4_all(float value) {
    return f4_set(value, value, value, value);
}
SN_RT_INLINE f4 f4_add(f4 a, f4 b) {
    return f4_set(a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2], a.at[3] + b.at[3]);
}
SN_RT_INLINE f4 f4_sub(f4 a, f4 b) {
    return f4_set(a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2], a.at[3] - b.at[3]);
}
SN_RT_INLINE f4 f4_mul(f4 a, f4 b) {
    return f4_set(a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2], a.at[3] * b.at[3]);
}
SN_RT_INLINE f4 f4_div(f4 a, f4 b) {
    return f4_set(a.at[0] / b.at[0], a.at[1] / b.at[1], a.at[2] / b.at[2], a.at[3] / b.at[3]);
}
SN_RT_INLINE f4 f4_sqrt(f4 v) {
    return f4_set(sqrtf(v.at[0]), sqrtf(v.at[1]), sqrtf(v.at[2]), sqrtf(v.at[3]));
}
SN_RT_INLINE float f4_first(f4 v) {
    return v.at[0];
}
SN_RT_INLINE f4 f4_pick(f4 v, int a, int b, int c, int d) {
    return f4_set(v.at[a], v.at[b], v.at[c], v.at[d]);
}
SN_RT_INLINE f4 f4_only_last(f4 v) {
    return f4_set(0, 0, 0, v.at[3]);
}
SN_RT_INLINE f4 f4_with_last(f4 v, const float *last) {
    return f4_set(v.at[0], v.at[1], v.at[2], *last);
}
SN_RT_INLINE void f4_columns(const f4 rows[3], f4 columns[4]) {
    for (int at = 0; at < 4; at++)
        columns[at] = f4_set(rows[0].at[at], rows[1].at[at], rows[2].at[at], rows[2].at[at]);
}
#endif

/* In every lane. */
SN_RT_INLINE f4 f4_dot(f4 a, f4 b) {
    f4 terms = f4_mul(a, b), halves = f4_add(terms, f4_pick(terms, 1, 0, 3, 2));
    return f4_add(halves, f4_pick(halves, 2, 3, 0, 1));
}

/* a * x + b * y */
SN_RT_INLINE f4 f4_weigh(f4 a, f4 x, f4 b, f4 y) {
    return f4_add(f4_mul(a, x), f4_mul(b, y));
}

#endif
