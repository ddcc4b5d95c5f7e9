/* How skeletons and clips lie in memory and on disk. For the runtime and the encoder; a game needs none of it.
 *
 * Numbers are little-endian. An offset counts bytes from the start of its skeleton or clip.
 *
 * A pose has three slots of four floats for each joint: rotation, position and scale. A clip leaves a slot at the
 * identity, holds it still, or moves it with a track of four lanes. Time is cut into segments of 2^shift frames. On the
 * ends of a segment a lane has keys. Between them it has a straight line, plus a parabola, plus a residual for each
 * frame, of as few bits as that segment needs. Rotations are quaternions of any length, which lets the encoder keep
 * one lane on its line, where it costs no bits.
 *
 * Tracks are grouped in bands. A band has a block for each segment, and a last one for the final key:
 *     uint16 row_bytes; the keys at the segment's start; then, unless row_bytes is 0, a code for each lane and a row of
 *     residuals for each inner frame.
 * Keys and rows are bit fields, low bit first, padded to a byte. Segments in which a band lies still share a block. */
#ifndef SINEW_CLIP_FORMAT_H
#define SINEW_CLIP_FORMAT_H

#include "sinew_clip.h"

#define SN_RT_FILE_MAGIC "\x89SNC"
#define SN_RT_SKELETON_MAGIC "SNsk"
#define SN_RT_CLIP_MAGIC "SNcl"

enum {
    SN_RT_CLIP_VERSION = 1,
    SN_RT_MOST_JOINTS = 1 << 20,
    SN_RT_MOST_FRAMES = 1 << 24,
    SN_RT_MOST_SHIFT = 6,
    SN_RT_MOST_WIDTH = 24,         /* bits of a key or a residual */
    SN_RT_MOST_BAND_TRACKS = 4096, /* so that row_bytes fits */
    SN_RT_OVERREAD = 16,           /* bytes that must follow a block, for vector loads */
    SN_RT_WIDTH_BITS = 5,          /* the low bits of a code; the others are the parabola's signed height */
    SN_RT_WIDTH_MASK = 31,
};

enum { SN_RT_ROTATION, SN_RT_POSITION, SN_RT_SCALE, SN_RT_SLOTS };

typedef struct sn_rt_seal {
    char magic[4];
    uint32_t version;
    uint64_t checksum; /* of all that follows it */
    uint32_t size;     /* a multiple of SN_RT_ALIGNMENT; the last byte is 0, which ends any name */
    uint32_t joint_count;
    uint64_t shape; /* a hash of the joints' names and parents */
} sn_rt_seal;

typedef struct sn_rt_joint_record {
    sn_rt_transform rest;
    uint32_t name;
    uint32_t kind; /* 0 for a plain node, 1 for a joint, 2 for the tip of a bone */
} sn_rt_joint_record;

/* An int32_t parent for each joint follows, then a record for each, then the names. */
struct sn_rt_skeleton {
    sn_rt_seal seal;
};

typedef struct sn_rt_still {
    float value[4];
    uint32_t slot;
} sn_rt_still;

/* Two tracks. A lane's value is low + step * (line + parabola + residual). An odd track repeats its slot. */
typedef struct sn_rt_pair {
    float step[8], low[8];
    uint8_t key_widths[8];
    uint32_t slots[2];
} sn_rt_pair;

typedef struct sn_rt_band {
    uint32_t track_count, key_bytes;
    uint32_t pairs; /* their offset; a uint32_t offset for each block follows them */
} sn_rt_band;

typedef struct sn_rt_event_record {
    sn_rt_ticks time, duration;
    uint32_t name;
    int32_t joint;
    uint32_t is_manual, unused;
} sn_rt_event_record;

/* What sampling does not need. The events follow. */
typedef struct sn_rt_clip_label {
    sn_rt_ticks start; /* of the take on its own clock */
    int32_t rate_frames, rate_seconds;
    uint32_t name, event_count;
} sn_rt_clip_label;

/* The bands follow, then the stills. */
struct sn_rt_clip {
    sn_rt_seal seal;
    sn_rt_ticks duration;
    double frames_per_tick;
    uint32_t last_frame, shift, band_count, still_count;
    uint32_t label, unused;
};

/* A .snclip file. The clip follows; then its skeleton, or else the name of the file that holds it, ending in 0. */
typedef struct sn_rt_file_header {
    char magic[4];
    uint32_t version;
    uint64_t checksum; /* of that name */
    uint32_t clip_size, skeleton_size, name_size, unused;
} sn_rt_file_header;

uint64_t sn_rt_clip_hash(const void *data, size_t size, uint64_t seed);

/* The checksum that a skeleton or a clip of this size should state. */
static inline uint64_t sn_rt_seal_checksum(const void *data, size_t size) {
    return sn_rt_clip_hash((const char *)data + offsetof(sn_rt_seal, size), size - offsetof(sn_rt_seal, size), 0);
}

static inline const int32_t *sn_rt_parents(const sn_rt_skeleton *skeleton) {
    return (const int32_t *)(skeleton + 1);
}

static inline const sn_rt_joint_record *sn_rt_joint_records(const sn_rt_skeleton *skeleton) {
    return (const sn_rt_joint_record *)(sn_rt_parents(skeleton) + skeleton->seal.joint_count);
}

static inline const sn_rt_band *sn_rt_bands(const sn_rt_clip *clip) {
    return (const sn_rt_band *)(clip + 1);
}

static inline const sn_rt_still *sn_rt_stills(const sn_rt_clip *clip) {
    return (const sn_rt_still *)(sn_rt_bands(clip) + clip->band_count);
}

static inline const sn_rt_pair *sn_rt_pairs(const sn_rt_clip *clip, const sn_rt_band *band) {
    return (const sn_rt_pair *)((const char *)clip + band->pairs);
}

static inline const uint32_t *sn_rt_blocks(const sn_rt_clip *clip, const sn_rt_band *band) {
    return (const uint32_t *)(sn_rt_pairs(clip, band) + (band->track_count + 1) / 2);
}

static inline const sn_rt_clip_label *sn_rt_label(const sn_rt_clip *clip) {
    return (const sn_rt_clip_label *)((const char *)clip + clip->label);
}

static inline const sn_rt_event_record *sn_rt_event_records(const sn_rt_clip *clip) {
    return (const sn_rt_event_record *)(sn_rt_label(clip) + 1);
}

static inline uint32_t sn_rt_segment_count(uint32_t last_frame, uint32_t shift) {
    return (last_frame + (1U << shift) - 1) >> shift;
}

/* In frames. Only the last can be short. */
static inline uint32_t sn_rt_segment_length(uint32_t last_frame, uint32_t shift, uint32_t segment) {
    uint32_t left = last_frame - (segment << shift);
    return left < 1U << shift ? left : 1U << shift;
}

/* The parabola of height 1, in halves of the residuals' range, at a share of the segment. */
static inline float sn_rt_parabola(float along) {
    return 4 * along * (1 - along);
}

#endif
