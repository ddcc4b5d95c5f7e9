/* What the four-lane code and the AVX2 code share. The two must do the same operations in the same order. */
#ifndef SINEW_CLIP_KERNELS_H
#define SINEW_CLIP_KERNELS_H

#include "clip_format.h"
#include "clip_vector.h"

enum { SN_RT_JOINT_FLOATS = SN_RT_SLOTS * 4 };

/* A time, as a place in a segment and the weights of what is stored there. */
typedef struct sn_rt_moment {
    uint32_t segment, early_row, late_row;
    float along, early, late, parabola;
} sn_rt_moment;

/* For a clip with bands. The frames on a segment's ends have no row, so they read a neighbour's and give it no weight.
 */
SN_RT_INLINE sn_rt_moment sn_rt_moment_of(const sn_rt_clip *clip, sn_rt_ticks time) {
    double frames = time >= clip->duration ? (double)clip->last_frame
                    : time > 0             ? (double)time * clip->frames_per_tick
                                           : 0;
    uint32_t frame = (uint32_t)(int32_t)frames;
    float share = (float)(frames - (int32_t)frame);
    if (frame >= clip->last_frame) {
        frame = clip->last_frame - 1;
        share = 1;
    }
    uint32_t segment = frame >> clip->shift, inner = frame - (segment << clip->shift);
    uint32_t length = sn_rt_segment_length(clip->last_frame, clip->shift, segment);
    uint32_t has_early = inner > 0, has_late = inner + 1 < length;
    float from = (float)(int32_t)inner / (float)(int32_t)length,
          to = (float)(int32_t)(inner + 1) / (float)(int32_t)length;
    float rest = 1 - share;
    return (sn_rt_moment){.segment = segment,
                          .early_row = inner - has_early,
                          .late_row = inner - (has_early & ~has_late),
                          .along = from * rest + to * share,
                          .early = rest * (float)(int32_t)has_early,
                          .late = share * (float)(int32_t)has_late,
                          .parabola = sn_rt_parabola(from) * rest + sn_rt_parabola(to) * share};
}

/* Where a band's numbers for a moment lie. Without residuals, `row_bytes` is 0 and only the keys count. */
typedef struct sn_rt_rows {
    const uint8_t *first_keys, *last_keys, *codes, *early, *late;
    size_t row_bytes;
} sn_rt_rows;

SN_RT_INLINE sn_rt_rows sn_rt_rows_of(const sn_rt_clip *clip, const sn_rt_band *band, const sn_rt_moment *moment) {
    const uint32_t *blocks = sn_rt_blocks(clip, band) + moment->segment;
    const uint8_t *block = (const uint8_t *)clip + blocks[0];
    uint16_t row_bytes;
    memcpy(&row_bytes, block, sizeof row_bytes);
    const uint8_t *keys = block + sizeof row_bytes, *codes = keys + band->key_bytes;
    const uint8_t *rows = codes + (row_bytes ? (size_t)band->track_count * 4 : 0);
    return (sn_rt_rows){.first_keys = keys,
                        .last_keys = (const uint8_t *)clip + blocks[1] + sizeof row_bytes,
                        .codes = codes,
                        .early = rows + (size_t)moment->early_row * row_bytes,
                        .late = rows + (size_t)moment->late_row * row_bytes,
                        .row_bytes = row_bytes};
}

/* Sets every slot that no track moves. */
SN_RT_INLINE void sn_rt_hold_stills(const sn_rt_clip *clip, float *pose) {
    float *end = pose + (size_t)clip->seal.joint_count * SN_RT_JOINT_FLOATS;
    for (float *joint = pose; joint < end; joint += SN_RT_JOINT_FLOATS) {
        f4_store(joint, f4_set(0, 0, 0, 1));
        f4_store(joint + 4, f4_all(0));
        f4_store(joint + 8, f4_set(1, 1, 1, 0));
    }
    const sn_rt_still *still = sn_rt_stills(clip);
    for (const sn_rt_still *last = still + clip->still_count; still < last; still++)
        f4_store(pose + (size_t)still->slot * 4, f4_load(still->value));
}

#ifdef SN_RT_AVX2
#ifdef _MSC_VER
extern int __isa_available; /* set by Microsoft's C library; 5 is AVX2 */
#define SN_RT_HAS_AVX2() (__isa_available >= 5)
#else
#define SN_RT_HAS_AVX2() __builtin_cpu_supports("avx2")
#endif

void sn_rt_sample_avx2(const sn_rt_clip *clip, sn_rt_ticks time, float *pose);
void sn_rt_model_pose_avx2(const sn_rt_skeleton *skeleton, const float *pose, const sn_rt_matrix *root,
                           sn_rt_matrix *out);
void sn_rt_palette_avx2(const sn_rt_matrix *joints, const sn_rt_matrix *inverse_binds, int count, sn_rt_matrix *out);

/* Leaves the last few vertices, since it reads ahead and its stores run past each. Returns how many it did. */
size_t sn_rt_skin_avx2(const sn_rt_matrix *palette, const sn_rt_vertex *vertices, size_t count,
                       sn_rt_skinned_vertex *out);
#endif

#endif
