/* Decodes a clip at a time, one track after another. */
#include "clip_kernels.h"

/* A track's four bit fields lie at the same place in every row, so the way to them is worked out once.
 * `starts` and `widths` have a byte for each lane; starts count bits from the byte where the first field begins. */
#if defined(SN_RT_SSE2)
typedef struct fields {
    uint32_t bytes;
    __m128i mask;
    f4 scale;
} fields;

SN_RT_INLINE __m128i spread(uint32_t bytes) {
    __m128i zero = _mm_setzero_si128();
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128((int)bytes), zero), zero);
}

SN_RT_INLINE f4 power_of_two(__m128i exponents) {
    return _mm_castsi128_ps(_mm_slli_epi32(_mm_add_epi32(exponents, _mm_set1_epi32(127)), 23));
}

/* SSE2 cannot shift lanes by different counts. So a field is masked where it lies, and scaled down as a float. */
SN_RT_INLINE fields fields_at(uint32_t starts, uint32_t widths) {
    __m128i shifts = spread(starts & 0x07070707);
    f4 mask = f4_mul(f4_sub(power_of_two(spread(widths)), f4_all(1)), power_of_two(shifts));
    return (fields){starts >> 3 & 0x1F1F1F1F, _mm_cvttps_epi32(mask),
                    power_of_two(_mm_sub_epi32(_mm_setzero_si128(), shifts))};
}

SN_RT_INLINE __m128i word_at(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return _mm_cvtsi32_si128(word);
}

SN_RT_INLINE f4 unpack(const fields *way, const uint8_t *row) {
    __m128i low = _mm_unpacklo_epi32(word_at(row), word_at(row + (way->bytes >> 8 & 255)));
    __m128i high = _mm_unpacklo_epi32(word_at(row + (way->bytes >> 16 & 255)), word_at(row + (way->bytes >> 24)));
    return f4_mul(_mm_cvtepi32_ps(_mm_and_si128(_mm_unpacklo_epi64(low, high), way->mask)), way->scale);
}

SN_RT_INLINE f4 half_ranges(uint32_t widths) {
    return _mm_cvtepi32_ps(_mm_srli_epi32(_mm_cvttps_epi32(power_of_two(spread(widths))), 1));
}

SN_RT_INLINE f4 heights(uint32_t codes) {
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_slli_epi32(spread(codes), 24), 24 + SN_RT_WIDTH_BITS));
}

#elif defined(SN_RT_NEON)
typedef struct fields {
    uint8x16_t bytes;
    int32x4_t shifts;
    uint32x4_t mask;
} fields;

SN_RT_INLINE int32x4_t spread(uint32_t bytes) {
    return vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes)))));
}

SN_RT_INLINE fields fields_at(uint32_t starts, uint32_t widths) {
    int32x4_t bits = spread(starts);
    uint32x4_t one = vdupq_n_u32(1);
    return (fields){vreinterpretq_u8_s32(vmlaq_n_s32(vdupq_n_s32(0x03020100), vshrq_n_s32(bits, 3), 0x01010101)),
                    vnegq_s32(vandq_s32(bits, vdupq_n_s32(7))), vsubq_u32(vshlq_u32(one, spread(widths)), one)};
}

SN_RT_INLINE f4 unpack(const fields *way, const uint8_t *row) {
    uint32x4_t words = vreinterpretq_u32_u8(vqtbl1q_u8(vld1q_u8(row), way->bytes));
    return vcvtq_f32_u32(vandq_u32(vshlq_u32(words, way->shifts), way->mask));
}

SN_RT_INLINE f4 half_ranges(uint32_t widths) {
    return vcvtq_f32_u32(vshrq_n_u32(vshlq_u32(vdupq_n_u32(1), spread(widths)), 1));
}

SN_RT_INLINE f4 heights(uint32_t codes) {
    return vcvtq_f32_s32(vshrq_n_s32(vshlq_n_s32(spread(codes), 24), 24 + SN_RT_WIDTH_BITS));
}

#else
typedef struct fields {
    uint32_t starts, widths;
} fields;

SN_RT_INLINE fields fields_at(uint32_t starts, uint32_t widths) {
    return (fields){starts, widths};
}

SN_RT_INLINE f4 unpack(const fields *way, const uint8_t *row) {
    f4 out;
    for (int lane = 0; lane < 4; lane++) {
        uint32_t start = way->starts >> 8 * lane & 255, width = way->widths >> 8 * lane & 255, word;
        memcpy(&word, row + start / 8, sizeof word);
        out.at[lane] = (float)(word >> start % 8 & ((1U << width) - 1));
    }
    return out;
}

SN_RT_INLINE f4 half_ranges(uint32_t widths) {
    f4 out;
    for (int lane = 0; lane < 4; lane++)
        out.at[lane] = (float)(1U << (widths >> 8 * lane & 255) >> 1);
    return out;
}

SN_RT_INLINE f4 heights(uint32_t codes) {
    f4 out;
    for (int lane = 0; lane < 4; lane++)
        out.at[lane] = (float)((int)((codes >> (8 * lane + SN_RT_WIDTH_BITS) & 7) ^ 4) - 4);
    return out;
}
#endif

/* The next four fields, after which `bit` is past them. One product sums the widths before each. */
SN_RT_INLINE fields next_fields(uint32_t widths, uint32_t *bit) {
    fields way = fields_at(((widths << 8) + (*bit & 7)) * 0x01010101, widths);
    *bit += widths * 0x01010101 >> 24;
    return way;
}

static void decode_band(const sn_rt_clip *clip, const sn_rt_band *band, const sn_rt_moment *moment, float *pose) {
    const sn_rt_rows rows = sn_rt_rows_of(clip, band, moment);
    const sn_rt_pair *pairs = sn_rt_pairs(clip, band);
    const f4 along = f4_all(moment->along), early = f4_all(moment->early), late = f4_all(moment->late);
    const f4 parabola = f4_all(moment->parabola), both = f4_add(early, late);
    uint32_t key_bit = 0, row_bit = 0;
    for (size_t track = 0, count = band->track_count; track < count; track++) {
        const sn_rt_pair *pair = &pairs[track / 2];
        size_t lane = track % 2 * 4, byte = key_bit / 8;
        uint32_t widths, codes;
        memcpy(&widths, pair->key_widths + lane, sizeof widths);
        fields way = next_fields(widths, &key_bit);
        f4 first = unpack(&way, rows.first_keys + byte);
        f4 steps = f4_add(first, f4_mul(f4_sub(unpack(&way, rows.last_keys + byte), first), along));
        if (rows.row_bytes) {
            memcpy(&codes, rows.codes + track * 4, sizeof codes);
            widths = codes & SN_RT_WIDTH_MASK * 0x01010101U;
            byte = row_bit / 8;
            way = next_fields(widths, &row_bit);
            f4 residual = f4_weigh(unpack(&way, rows.early + byte), early, unpack(&way, rows.late + byte), late);
            f4 bow = f4_mul(half_ranges(widths), f4_sub(f4_mul(heights(codes), parabola), both));
            steps = f4_add(steps, f4_add(residual, bow));
        }
        f4_store(pose + (size_t)pair->slots[track % 2] * 4,
                 f4_add(f4_mul(steps, f4_load(pair->step + lane)), f4_load(pair->low + lane)));
    }
}

void sn_rt_sample(const sn_rt_skeleton *skeleton, const sn_rt_clip *clip, sn_rt_ticks time, sn_rt_pose *out) {
    (void)skeleton; /* a clip of this version holds every joint itself */
#ifdef SN_RT_AVX2
    if (SN_RT_HAS_AVX2()) {
        sn_rt_sample_avx2(clip, time, (float *)out);
        return;
    }
#endif
    sn_rt_hold_stills(clip, (float *)out);
    if (clip->band_count == 0) return;
    sn_rt_moment moment = sn_rt_moment_of(clip, time);
    for (uint32_t band = 0; band < clip->band_count; band++)
        decode_band(clip, &sn_rt_bands(clip)[band], &moment, (float *)out);
}
