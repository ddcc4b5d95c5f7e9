/* The work of clip_sample.c and clip_pose.c on two tracks, joints or vertices at once, one in each half of a register.
 */
#include "clip_kernels.h"

#ifdef SN_RT_AVX2
#include <immintrin.h>

#if defined(__GNUC__) || defined(__clang__)
#define AVX2 __attribute__((target("avx2")))
#else
#define AVX2
#endif
#define KERNEL AVX2 SN_RT_INLINE

#define EACH_BYTE 0x0101010101010101U
#define PICK(v, a, b, c, d) _mm256_castsi256_ps(_mm256_shuffle_epi32(_mm256_castps_si256(v), _MM_SHUFFLE(d, c, b, a)))
#define LANE(v, a) PICK(v, a, a, a, a)
#define TWICE(a, b, c, d) _mm256_setr_ps(a, b, c, d, a, b, c, d)
#define ADD _mm256_add_ps
#define SUB _mm256_sub_ps
#define MUL _mm256_mul_ps
#define LOW _mm256_castps256_ps128
#define HIGH(v) _mm256_extractf128_ps(v, 1)

typedef __m256 f8;

KERNEL f8 joined(f4 low, f4 high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1);
}

KERNEL f8 load_halves(const void *low, const void *high) {
    return joined(f4_load(low), f4_load(high));
}

KERNEL f8 weigh(f8 a, f8 x, f8 b, f8 y) {
    return ADD(MUL(a, x), MUL(b, y));
}

typedef struct fields {
    size_t low, high; /* the bytes where the two tracks begin */
    __m256i bytes, shifts, mask;
} fields;

/* The next eight fields, after which `bit` is past them. Only the low bits of each byte at `codes` are its width. */
KERNEL fields next_fields(const uint8_t *codes, __m256i width_lanes, size_t *bit) {
    uint64_t widths;
    memcpy(&widths, codes, sizeof widths);
    widths &= SN_RT_WIDTH_MASK * EACH_BYTE;
    uint64_t starts = ((widths << 8) + (*bit & 7)) * EACH_BYTE, between = starts >> 32 & 0xF8;
    fields way = {.low = *bit / 8, .high = *bit / 8 + between / 8};
    *bit += widths * EACH_BYTE >> 56;
    starts -= between * (EACH_BYTE << 32);
    __m256i repeated = _mm256_shuffle_epi8(
        _mm256_set1_epi64x((long long)starts),
        _mm256_setr_epi32(0, 0x01010101, 0x02020202, 0x03030303, 0x04040404, 0x05050505, 0x06060606, 0x07070707));
    way.shifts = _mm256_and_si256(repeated, _mm256_set1_epi32(7));
    way.bytes = _mm256_add_epi32(_mm256_and_si256(_mm256_srli_epi32(repeated, 3), _mm256_set1_epi8(0x1F)),
                                 _mm256_set1_epi32(0x03020100));
    way.mask = _mm256_sllv_epi32(_mm256_set1_epi32(-1), width_lanes);
    return way;
}

KERNEL f8 unpack(const fields *way, const uint8_t *row) {
    __m256i words = _mm256_shuffle_epi8(_mm256_castps_si256(load_halves(row + way->low, row + way->high)), way->bytes);
    return _mm256_cvtepi32_ps(_mm256_andnot_si256(way->mask, _mm256_srlv_epi32(words, way->shifts)));
}

KERNEL __m256i spread(const uint8_t *bytes) {
    return _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
}

KERNEL f8 on_line(const sn_rt_pair *pair, const sn_rt_rows *rows, f8 along, size_t *bit) {
    fields way = next_fields(pair->key_widths, spread(pair->key_widths), bit);
    f8 first = unpack(&way, rows->first_keys);
    return ADD(first, MUL(SUB(unpack(&way, rows->last_keys), first), along));
}

/* The second goes first: after an odd track it is waste, which the first then covers. */
KERNEL void store_pair(const sn_rt_pair *pair, f8 steps, float *pose) {
    f8 values = ADD(MUL(steps, _mm256_loadu_ps(pair->step)), _mm256_loadu_ps(pair->low));
    f4_store(pose + (size_t)pair->slots[1] * 4, HIGH(values));
    f4_store(pose + (size_t)pair->slots[0] * 4, LOW(values));
}

AVX2 void sn_rt_sample_avx2(const sn_rt_clip *clip, sn_rt_ticks time, float *pose) {
    sn_rt_hold_stills(clip, pose);
    if (clip->band_count == 0) return;
    const sn_rt_moment moment = sn_rt_moment_of(clip, time);
    const f8 along = _mm256_set1_ps(moment.along), parabola = _mm256_set1_ps(moment.parabola);
    const f8 early = _mm256_set1_ps(moment.early), late = _mm256_set1_ps(moment.late), both = ADD(early, late);
    for (const sn_rt_band *band = sn_rt_bands(clip), *last = band + clip->band_count; band < last; band++) {
        const sn_rt_rows rows = sn_rt_rows_of(clip, band, &moment);
        const sn_rt_pair *pair = sn_rt_pairs(clip, band), *end = pair + (band->track_count + 1) / 2;
        size_t key_bit = 0, row_bit = 0;
        if (rows.row_bytes == 0) {
            for (; pair < end; pair++)
                store_pair(pair, on_line(pair, &rows, along, &key_bit), pose);
            continue;
        }
        for (const uint8_t *codes = rows.codes; pair < end; pair++, codes += 8) {
            f8 line = on_line(pair, &rows, along, &key_bit);
            __m256i lanes = spread(codes), widths = _mm256_and_si256(lanes, _mm256_set1_epi32(SN_RT_WIDTH_MASK));
            fields way = next_fields(codes, widths, &row_bit);
            f8 residual = weigh(unpack(&way, rows.early), early, unpack(&way, rows.late), late);
            f8 halves = _mm256_cvtepi32_ps(_mm256_srli_epi32(_mm256_abs_epi32(way.mask), 1));
            f8 heights = _mm256_cvtepi32_ps(_mm256_srai_epi32(lanes, SN_RT_WIDTH_BITS));
            store_pair(pair, ADD(line, ADD(residual, MUL(halves, SUB(MUL(heights, parabola), both)))), pose);
        }
    }
}

KERNEL f8 rows_times(f8 rows, f8 first, f8 second, f8 third) {
    return ADD(weigh(LANE(rows, 0), first, LANE(rows, 1), second),
               ADD(MUL(LANE(rows, 2), third), _mm256_blend_ps(_mm256_setzero_ps(), rows, 0x88)));
}

typedef struct matrix {
    f8 upper; /* two rows */
    f4 lower;
} matrix;

KERNEL matrix load_matrix(const sn_rt_matrix *from) {
    return (matrix){_mm256_loadu_ps((const float *)from), f4_load(from->rows[2])};
}

KERNEL void store_matrix(sn_rt_matrix *to, matrix m) {
    _mm256_storeu_ps((float *)to, m.upper);
    f4_store(to->rows[2], m.lower);
}

/* Each row on the right fills both halves. */
KERNEL matrix product(matrix left, f8 first, f8 second, f8 third) {
    f4 row = left.lower;
    return (matrix){rows_times(left.upper, first, second, third),
                    f4_add(f4_weigh(f4_lane(row, 0), LOW(first), f4_lane(row, 1), LOW(second)),
                           f4_add(f4_mul(f4_lane(row, 2), LOW(third)), _mm_blend_ps(_mm_setzero_ps(), row, 8)))};
}

/* Along a limb each joint waits for the one before, so that one is handed on in registers, not through memory. */
KERNEL matrix place(int joint, int parent, matrix previous, const sn_rt_matrix *root, f8 first, f8 second, f8 third,
                    sn_rt_matrix *out) {
    matrix own;
    if (parent < 0 && !root) {
        own = (matrix){_mm256_blend_ps(first, second, 0xF0), LOW(third)};
    } else {
        if (parent != joint - 1 || parent < 0) previous = load_matrix(parent < 0 ? root : &out[parent]);
        own = product(previous, first, second, third);
    }
    store_matrix(&out[joint], own);
    return own;
}

KERNEL f8 local_row(f8 turned, f8 identity, f8 scale, f8 position) {
    return _mm256_blend_ps(MUL(ADD(turned, identity), scale), position, 0x88);
}

#define BOTH_LOW(v) _mm256_permute2f128_ps(v, v, 0x00)
#define BOTH_HIGH(v) _mm256_permute2f128_ps(v, v, 0x11)

/* Two joints' matrices relative to their parents, row by row. Past the last joint, the last is taken again. */
KERNEL void local_rows(const float *pose, int joint, int count, f8 rows[3]) {
    const float *a = pose + (size_t)(joint < count ? joint : count - 1) * SN_RT_JOINT_FLOATS;
    const float *b = joint + 1 < count ? a + SN_RT_JOINT_FLOATS : a;
    f8 q = load_halves(a, b), position = load_halves(a + 4, b + 4), scale = load_halves(a + 8, b + 8);
    f8 squares = MUL(q, q), sums = ADD(squares, PICK(squares, 1, 0, 3, 2));
    f8 twice = _mm256_div_ps(ADD(q, q), ADD(sums, PICK(sums, 2, 3, 0, 1)));
    f8 x = LANE(twice, 0), y = LANE(twice, 1), z = LANE(twice, 2);
    f8 u = _mm256_xor_ps(PICK(q, 3, 2, 1, 0), TWICE(0, -0.0F, 0, 0));
    f8 v = _mm256_xor_ps(PICK(q, 2, 3, 0, 1), TWICE(0, 0, -0.0F, 0));
    f8 w = _mm256_xor_ps(PICK(q, 1, 0, 3, 2), TWICE(-0.0F, 0, 0, 0));
    rows[0] = local_row(SUB(MUL(y, w), MUL(z, v)), TWICE(1, 0, 0, 0), scale, LANE(position, 0));
    rows[1] = local_row(SUB(MUL(z, u), MUL(x, w)), TWICE(0, 1, 0, 0), scale, LANE(position, 1));
    rows[2] = local_row(SUB(MUL(x, v), MUL(y, u)), TWICE(0, 0, 1, 0), scale, LANE(position, 2));
}

AVX2 void sn_rt_model_pose_avx2(const sn_rt_skeleton *skeleton, const float *pose, const sn_rt_matrix *root,
                                sn_rt_matrix *out) {
    const int32_t *parents = sn_rt_parents(skeleton);
    int count = (int)skeleton->seal.joint_count;
    if (count == 0) return;
    matrix last = {_mm256_setzero_ps(), _mm_setzero_ps()};
    f8 rows[3];
    local_rows(pose, 0, count, rows);
    for (int joint = 0; joint < count; joint += 2) {
        f8 first = rows[0], second = rows[1], third = rows[2];
        /* Begun a turn early, the next pair's division overlaps this pair's products. */
        if (joint + 2 < count) local_rows(pose, joint + 2, count, rows);
        last = place(joint, parents[joint], last, root, BOTH_LOW(first), BOTH_LOW(second), BOTH_LOW(third), out);
        if (joint + 1 < count)
            last = place(joint + 1, parents[joint + 1], last, root, BOTH_HIGH(first), BOTH_HIGH(second),
                         BOTH_HIGH(third), out);
    }
}

AVX2 void sn_rt_palette_avx2(const sn_rt_matrix *joints, const sn_rt_matrix *inverse_binds, int count,
                             sn_rt_matrix *out) {
    for (int joint = 0; joint < count; joint++) {
        const float(*rows)[4] = inverse_binds[joint].rows;
        store_matrix(&out[joint], product(load_matrix(&joints[joint]), load_halves(rows[0], rows[0]),
                                          load_halves(rows[1], rows[1]), load_halves(rows[2], rows[2])));
    }
}

/* The vertex's own matrix: its first two rows are returned. */
KERNEL f8 weighed_matrix(const sn_rt_matrix *palette, const sn_rt_vertex *vertex, f4 *third) {
    const float *a = (const float *)&palette[vertex->joints[0]], *b = (const float *)&palette[vertex->joints[1]];
    const float *c = (const float *)&palette[vertex->joints[2]], *d = (const float *)&palette[vertex->joints[3]];
    f8 weights = _mm256_broadcast_ps((const __m128 *)vertex->weights);
    f8 of_a = LANE(weights, 0), of_b = LANE(weights, 1), of_c = LANE(weights, 2), of_d = LANE(weights, 3);
    *third = f4_add(f4_weigh(f4_load(a + 8), LOW(of_a), f4_load(b + 8), LOW(of_b)),
                    f4_weigh(f4_load(c + 8), LOW(of_c), f4_load(d + 8), LOW(of_d)));
    return ADD(weigh(_mm256_loadu_ps(a), of_a, _mm256_loadu_ps(b), of_b),
               weigh(_mm256_loadu_ps(c), of_c, _mm256_loadu_ps(d), of_d));
}

AVX2 size_t sn_rt_skin_avx2(const sn_rt_matrix *palette, const sn_rt_vertex *vertices, size_t count,
                            sn_rt_skinned_vertex *out) {
    if (count <= 4) return 0;
    /* The next pair's matrices are begun a turn early, so that their loads overlap this pair's arithmetic. */
    f4 third_of_a, third_of_b;
    f8 of_a = weighed_matrix(palette, &vertices[0], &third_of_a),
       of_b = weighed_matrix(palette, &vertices[1], &third_of_b);
    size_t at = 0;
    for (; at + 4 <= count; at += 2) {
        const float *a = (const float *)&vertices[at], *b = (const float *)&vertices[at + 1];
        f8 first = joined(LOW(of_a), LOW(of_b)), second = _mm256_permute2f128_ps(of_a, of_b, 0x31);
        f8 third = joined(third_of_a, third_of_b);
        of_a = weighed_matrix(palette, &vertices[at + 2], &third_of_a);
        of_b = weighed_matrix(palette, &vertices[at + 3], &third_of_b);
        f8 low = _mm256_unpacklo_ps(first, second), high = _mm256_unpackhi_ps(first, second);
        f8 x = _mm256_shuffle_ps(low, third, _MM_SHUFFLE(0, 0, 1, 0));
        f8 y = _mm256_shuffle_ps(low, third, _MM_SHUFFLE(1, 1, 3, 2));
        f8 z = _mm256_shuffle_ps(high, third, _MM_SHUFFLE(2, 2, 1, 0));
        f8 origin = _mm256_shuffle_ps(high, third, _MM_SHUFFLE(3, 3, 3, 2));
        f8 start = load_halves(a, b), end = load_halves(a + 4, b + 4);
        f8 point = ADD(weigh(x, LANE(start, 0), y, LANE(start, 1)), ADD(MUL(z, LANE(start, 2)), origin));
        f8 normal = ADD(weigh(x, LANE(start, 3), y, LANE(end, 0)), MUL(z, LANE(end, 1)));
        float *skinned = (float *)&out[at];
        f4_store(skinned, LOW(point));
        f4_store(skinned + 3, LOW(normal));
        f4_store(skinned + 6, HIGH(point));
        f4_store(skinned + 9, HIGH(normal));
    }
    return at;
}
#endif
