#include "formats/snclip/bands.h"

#include "base/sort.h"

#include <string.h>

/* A track costs keys and codes wherever its band moves, so one that idles for long gets a band of its like. */
enum { BAND_BITS = 32 + 16, IDLE_TRACK_BITS = 64, BAND_CANDIDATES = 48 };

typedef struct member {
    const sn_coded_track *track;
    int first, last; /* the segments in which it moves */
} member;

void sn_pad_to(sn_buffer *out, size_t multiple) {
    sn_buffer_repeat(out, 0, (multiple - out->size % multiple) % multiple);
}

static int segment_count(const sn_fitted_clip *clip) {
    return (int)sn_rt_segment_count((uint32_t)clip->frame_count - 1, (uint32_t)clip->shift);
}

static int compare_members(const void *left, const void *right) {
    const member *a = left, *b = right;
    return a->first != b->first ? a->first - b->first
           : a->last != b->last ? a->last - b->last
                                : (int)a->track->slot - (int)b->track->slot;
}

static member *members_by_time(sn_arena *arena, const sn_fitted_clip *clip) {
    member *members = SN_ARRAY(arena, member, clip->tracks.count);
    for (int index = 0; index < clip->tracks.count; index++) {
        member *m = &members[index];
        *m = (member){&clip->tracks.items[index], 0, segment_count(clip) - 1};
        while (m->first < m->last && sn_track_lies_still(m->track, clip->frame_count, clip->shift, m->first))
            m->first++;
        while (m->first < m->last && sn_track_lies_still(m->track, clip->frame_count, clip->shift, m->last))
            m->last--;
    }
    sn_sort(members, (size_t)clip->tracks.count, sizeof *members, compare_members);
    return members;
}

/* The cheapest cuts of that order, between pairs. A band may grow by any number of pairs from where its forerunner
 * began, but looks only so far back for another start. Returns the index at which each band begins, last band first. */
static sn_int_list cut_bands(sn_arena *arena, const member *members, int count, int segments) {
    typedef struct cut {
        int64_t bits;
        int start, first, last;
    } cut;
    int pairs = (count + 1) / 2;
    int64_t overhead = (int64_t)segments * BAND_BITS + 8 * (int64_t)sizeof(sn_rt_pair);
    cut *best = SN_ARRAY(arena, cut, pairs + 1);
    for (int end = 1; end <= pairs; end++) {
        int first = segments, last = 0;
        best[end].bits = INT64_MAX;
        for (int start = end - 1; start >= 0 && start >= end - BAND_CANDIDATES; start--) {
            for (int index = 2 * start; index < SN_MIN(2 * start + 2, count); index++) {
                first = SN_MIN(first, members[index].first);
                last = SN_MAX(last, members[index].last);
            }
            cut options[2] = {{0, start, first, last},
                              {0, best[start].start, SN_MIN(first, best[start].first), SN_MAX(last, best[start].last)}};
            for (cut *option = options; option < options + (start > 0 ? 2 : 1); option++) {
                int tracks = 2 * (end - option->start);
                option->bits = best[option->start].bits + overhead +
                               (int64_t)tracks * (option->last - option->first + 1) * IDLE_TRACK_BITS;
                if (tracks <= SN_RT_MOST_BAND_TRACKS && option->bits < best[end].bits) best[end] = *option;
            }
        }
    }
    sn_int_list starts = {0};
    for (int end = pairs; end > 0; end = best[end].start)
        SN_PUSH(arena, starts, 2 * best[end].start);
    return starts;
}

/* One frame's fields: its keys, or with a segment its residuals. */
static void add_row(sn_buffer *out, const member *members, int count, int frame, int segment) {
    uint8_t *room = sn_buffer_extend(out, (size_t)count * 4 * SN_RT_MOST_WIDTH / 8);
    uint64_t waiting = 0;
    int bits = 0;
    for (const member *m = members; m < members + count; m++)
        for (int lane = 0; lane < 4; lane++) {
            waiting |= (uint64_t)m->track->fields[frame][lane] << bits;
            bits += segment == SN_NONE ? m->track->key_widths[lane] : m->track->codes[segment][lane] & SN_RT_WIDTH_MASK;
            for (; bits >= 8; bits -= 8, waiting >>= 8)
                *room++ = (uint8_t)waiting;
        }
    if (bits) *room++ = (uint8_t)waiting;
    out->size = (size_t)(room - out->data);
}

static void add_block(sn_buffer *out, const sn_fitted_clip *clip, const member *members, int count, int segment) {
    int last_frame = clip->frame_count - 1, first = SN_MIN(segment << clip->shift, last_frame), bits = 0;
    for (int index = 0; first < last_frame && index < count * 4; index++)
        bits += members[index / 4].track->codes[segment][index % 4] & SN_RT_WIDTH_MASK;
    sn_buffer_add(out, &(uint16_t){(uint16_t)((bits + 7) / 8)}, sizeof(uint16_t));
    add_row(out, members, count, first, SN_NONE);
    if (bits == 0) return;
    for (int index = 0; index < count; index++)
        sn_buffer_add(out, members[index].track->codes[segment], 4);
    for (int frame = first + 1; frame < SN_MIN(first + (1 << clip->shift), last_frame); frame++)
        add_row(out, members, count, frame, segment);
}

static uint32_t add_pairs(sn_buffer *out, const member *members, int count) {
    uint32_t key_bits = 0;
    for (int index = 0; index < count; index += 2) {
        sn_rt_pair pair = {.slots = {members[index].track->slot, members[index].track->slot}};
        for (int half = 0; half < 2 && index + half < count; half++) {
            const sn_coded_track *track = members[index + half].track;
            pair.slots[half] = track->slot;
            for (int lane = 0; lane < 4; lane++) {
                pair.step[4 * half + lane] = track->step[lane];
                pair.low[4 * half + lane] = track->low[lane];
                key_bits += pair.key_widths[4 * half + lane] = track->key_widths[lane];
            }
        }
        sn_buffer_add(out, &pair, sizeof pair);
    }
    return (key_bits + 7) / 8;
}

static sn_rt_band add_band(sn_buffer *out, const sn_fitted_clip *clip, const member *members, int count) {
    sn_pad_to(out, sizeof(uint32_t));
    sn_rt_band band = {.track_count = (uint32_t)count, .pairs = (uint32_t)out->size};
    band.key_bytes = add_pairs(out, members, count);
    size_t directory = out->size, previous = 0, keys_alone = sizeof(uint16_t) + band.key_bytes;
    sn_buffer_repeat(out, 0, ((size_t)segment_count(clip) + 1) * sizeof(uint32_t));
    for (int segment = 0; segment <= segment_count(clip); segment++) {
        size_t start = out->size;
        add_block(out, clip, members, count, segment);
        if (segment > 0 && out->size - start == keys_alone &&
            memcmp(out->data + previous, out->data + start, keys_alone) == 0)
            out->size = start;
        else
            previous = start;
        memcpy(out->data + directory + (size_t)segment * sizeof(uint32_t), &(uint32_t){(uint32_t)previous},
               sizeof(uint32_t));
    }
    return band;
}

uint32_t sn_add_clip_bands(sn_buffer *out, const sn_fitted_clip *clip) {
    const member *members = members_by_time(out->arena, clip);
    sn_int_list starts = cut_bands(out->arena, members, clip->tracks.count, segment_count(clip));
    size_t table = out->size;
    sn_buffer_repeat(out, 0, (size_t)starts.count * sizeof(sn_rt_band));
    for (int index = 0; index < clip->stills.count; index++)
        sn_buffer_add(out, &clip->stills.items[index], sizeof(sn_rt_still));
    for (int index = starts.count - 1; index >= 0; index--, table += sizeof(sn_rt_band)) {
        int start = starts.items[index], end = index > 0 ? starts.items[index - 1] : clip->tracks.count;
        sn_rt_band band = add_band(out, clip, members + start, end - start);
        memcpy(out->data + table, &band, sizeof band);
    }
    return (uint32_t)starts.count;
}
