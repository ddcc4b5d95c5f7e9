/* Checks skeletons and clips once, so that nothing that plays them has to. */
#include "clip_format.h"

#include <string.h>

#define LONGEST_TIME ((sn_rt_ticks)1 << 61) /* so that sums of times cannot overflow */

static uint64_t mixed(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

/* Each step can be undone, so damage within one word always shows. */
uint64_t sn_rt_clip_hash(const void *data, size_t size, uint64_t seed) {
    const char *bytes = data;
    uint64_t hash = mixed(seed, size), word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mixed(hash, word);
    }
    word = 0;
    if (size) memcpy(&word, bytes, size);
    return mixed(hash, word);
}

static bool is_aligned(const void *data) {
    return data && (uintptr_t)data % sizeof(uint64_t) == 0;
}

static bool is_sealed(const void *data, size_t size, const char *magic, size_t header_size) {
    const sn_rt_seal *seal = data;
    return is_aligned(data) && size >= header_size && memcmp(seal->magic, magic, sizeof seal->magic) == 0 &&
           seal->version == SN_RT_CLIP_VERSION && seal->size == size && size % SN_RT_ALIGNMENT == 0 &&
           seal->joint_count <= SN_RT_MOST_JOINTS && ((const char *)data)[size - 1] == 0 &&
           seal->checksum == sn_rt_seal_checksum(data, size);
}

static bool are_finite(const float *numbers, int count) {
    for (int at = 0; at < count; at++)
        if (!(numbers[at] > -1e30F && numbers[at] < 1e30F)) return false;
    return true;
}

const sn_rt_skeleton *sn_rt_skeleton_open(const void *data, size_t size) {
    if (!is_sealed(data, size, SN_RT_SKELETON_MAGIC, sizeof(sn_rt_skeleton))) return NULL;
    const sn_rt_skeleton *skeleton = data;
    int count = sn_rt_joint_count(skeleton);
    if (sizeof *skeleton + (size_t)count * (sizeof(int32_t) + sizeof(sn_rt_joint_record)) > size) return NULL;
    for (int joint = 0; joint < count; joint++) {
        const sn_rt_joint_record *record = &sn_rt_joint_records(skeleton)[joint];
        int parent = sn_rt_joint_parent(skeleton, joint);
        if (parent < -1 || parent >= joint || record->name >= size || record->kind > 2 ||
            !are_finite(record->rest.rotation, 4) || !are_finite(record->rest.position, 3) ||
            !are_finite(record->rest.scale, 3))
            return NULL;
    }
    return skeleton;
}

static bool are_pairs_sound(const sn_rt_clip *clip, const sn_rt_band *band) {
    const sn_rt_pair *pair = sn_rt_pairs(clip, band);
    uint32_t bits = 0, slot_count = clip->seal.joint_count * SN_RT_SLOTS;
    for (uint32_t track = 0; track < band->track_count; track += 2, pair++) {
        if (pair->slots[0] >= slot_count || pair->slots[1] >= slot_count) return false;
        if (track + 1 == band->track_count && pair->slots[1] != pair->slots[0]) return false;
        if (!are_finite(pair->step, 8) || !are_finite(pair->low, 8)) return false;
        for (int lane = 0; lane < 8; lane++) {
            if (pair->key_widths[lane] > SN_RT_MOST_WIDTH) return false;
            bits += pair->key_widths[lane];
        }
    }
    return (bits + 7) / 8 == band->key_bytes;
}

/* Returns where the block ends, or 0 if it is damaged. */
static uint64_t block_end(const sn_rt_clip *clip, const sn_rt_band *band, uint64_t start, uint32_t length) {
    const uint8_t *bytes = (const uint8_t *)clip;
    uint64_t codes = start + sizeof(uint16_t) + band->key_bytes, room = clip->seal.size - SN_RT_OVERREAD;
    if (codes > room) return 0;
    uint32_t row_bytes = bytes[start] | (uint32_t)bytes[start + 1] << 8, lanes = band->track_count * 4, bits = 0;
    if (row_bytes == 0) return codes;
    if (length < 2) return 0;
    uint64_t end = codes + lanes + (uint64_t)row_bytes * (length - 1);
    if (end > room) return 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t width = bytes[codes + lane] & SN_RT_WIDTH_MASK;
        if (width > SN_RT_MOST_WIDTH) return 0;
        bits += width;
    }
    return (bits + 7) / 8 == row_bytes ? end : 0;
}

/* Parts lie in order and never overlap, which keeps the check's time in step with the size. `used` is their end. */
static bool is_band_sound(const sn_rt_clip *clip, const sn_rt_band *band, uint64_t *used) {
    if (band->track_count == 0 || band->track_count > SN_RT_MOST_BAND_TRACKS) return false;
    if (band->pairs < *used || band->pairs % sizeof(uint32_t)) return false;
    uint32_t segments = sn_rt_segment_count(clip->last_frame, clip->shift);
    *used = (uint64_t)band->pairs + (band->track_count + 1) / 2 * sizeof(sn_rt_pair) +
            ((uint64_t)segments + 1) * sizeof(uint32_t);
    if (*used > clip->seal.size || !are_pairs_sound(clip, band)) return false;
    const uint32_t *blocks = sn_rt_blocks(clip, band);
    for (uint32_t segment = 0; segment <= segments; segment++) {
        if (segment > 0 && blocks[segment] == blocks[segment - 1]) continue;
        if (blocks[segment] < *used) return false;
        uint32_t length = segment < segments ? sn_rt_segment_length(clip->last_frame, clip->shift, segment) : 0;
        *used = block_end(clip, band, blocks[segment], length);
        if (*used == 0) return false;
    }
    return true;
}

static bool is_time(sn_rt_ticks time) {
    return time >= -LONGEST_TIME && time <= LONGEST_TIME;
}

static bool is_label_sound(const sn_rt_clip *clip) {
    uint64_t size = clip->seal.size, events = (uint64_t)clip->label + sizeof(sn_rt_clip_label);
    if (clip->label % sizeof(uint64_t) || events > size) return false;
    const sn_rt_clip_label *label = sn_rt_label(clip);
    if (label->name >= size || label->rate_frames <= 0 || label->rate_seconds <= 0 || !is_time(label->start) ||
        events + (uint64_t)label->event_count * sizeof(sn_rt_event_record) > size)
        return false;
    const sn_rt_event_record *event = sn_rt_event_records(clip);
    for (uint32_t index = 0; index < label->event_count; index++, event++)
        if (event->name >= size || event->joint < -1 || event->joint >= (int32_t)clip->seal.joint_count ||
            !is_time(event->time) || !is_time(event->duration) || event->duration < 0 ||
            (index > 0 && event->time < event[-1].time))
            return false;
    return true;
}

const sn_rt_clip *sn_rt_clip_open(const void *data, size_t size) {
    if (!is_sealed(data, size, SN_RT_CLIP_MAGIC, sizeof(sn_rt_clip))) return NULL;
    const sn_rt_clip *clip = data;
    if (clip->shift > SN_RT_MOST_SHIFT || clip->last_frame >= SN_RT_MOST_FRAMES || clip->duration < 0 ||
        !is_time(clip->duration) || !(clip->frames_per_tick >= 0 && clip->frames_per_tick <= 1) ||
        (double)clip->duration * clip->frames_per_tick > clip->last_frame + 0.5 ||
        (clip->last_frame == 0 && clip->band_count > 0) || !is_label_sound(clip))
        return NULL;
    uint64_t used = sizeof *clip + (uint64_t)clip->band_count * sizeof(sn_rt_band) +
                    (uint64_t)clip->still_count * sizeof(sn_rt_still);
    if (used > size) return NULL;
    for (uint32_t index = 0; index < clip->still_count; index++) {
        const sn_rt_still *still = &sn_rt_stills(clip)[index];
        if (still->slot >= clip->seal.joint_count * SN_RT_SLOTS || !are_finite(still->value, 4)) return NULL;
    }
    for (uint32_t index = 0; index < clip->band_count; index++)
        if (!is_band_sound(clip, &sn_rt_bands(clip)[index], &used)) return NULL;
    return clip;
}

bool sn_rt_clip_file_open(const void *data, size_t size, sn_rt_clip_file *out) {
    const sn_rt_file_header *header = data;
    *out = (sn_rt_clip_file){0};
    if (!is_aligned(data) || size < sizeof *header || memcmp(header->magic, SN_RT_FILE_MAGIC, 4) != 0 ||
        header->version != SN_RT_CLIP_VERSION || header->unused != 0 ||
        (header->skeleton_size == 0) == (header->name_size == 0) ||
        sizeof *header + (uint64_t)header->clip_size + header->skeleton_size + header->name_size != size)
        return false;
    const char *rest = (const char *)(header + 1) + header->clip_size;
    sn_rt_clip_file file = {.clip = sn_rt_clip_open(header + 1, header->clip_size)};
    if (!file.clip || header->checksum != sn_rt_clip_hash(rest, header->name_size, 0)) return false;
    if (header->name_size) {
        if (rest[header->name_size - 1] != 0) return false;
        file.skeleton_file = rest;
    } else {
        file.skeleton = sn_rt_skeleton_open(rest, header->skeleton_size);
        if (!file.skeleton || !sn_rt_clip_fits(file.clip, file.skeleton)) return false;
    }
    *out = file;
    return true;
}

int sn_rt_joint_count(const sn_rt_skeleton *skeleton) {
    return (int)skeleton->seal.joint_count;
}

const char *sn_rt_joint_name(const sn_rt_skeleton *skeleton, int joint) {
    return (const char *)skeleton + sn_rt_joint_records(skeleton)[joint].name;
}

int sn_rt_joint_parent(const sn_rt_skeleton *skeleton, int joint) {
    return sn_rt_parents(skeleton)[joint];
}

bool sn_rt_clip_fits(const sn_rt_clip *clip, const sn_rt_skeleton *skeleton) {
    return clip->seal.joint_count == skeleton->seal.joint_count && clip->seal.shape == skeleton->seal.shape;
}

sn_rt_ticks sn_rt_clip_duration(const sn_rt_clip *clip) {
    return clip->duration;
}

const char *sn_rt_clip_name(const sn_rt_clip *clip) {
    return (const char *)clip + sn_rt_label(clip)->name;
}

int sn_rt_clip_event_count(const sn_rt_clip *clip) {
    return (int)sn_rt_label(clip)->event_count;
}

sn_rt_clip_event sn_rt_clip_event_at(const sn_rt_clip *clip, int index) {
    const sn_rt_event_record *event = &sn_rt_event_records(clip)[index];
    return (sn_rt_clip_event){(const char *)clip + event->name, event->joint, event->time, event->duration};
}
