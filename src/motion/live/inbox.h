/* Turns a VMC stream's packets into frames on one clock. It knows no socket.
 *
 * The protocol has no frames: a sender may bundle all of one, or part, or send each message alone, with or without
 * its time. So a frame ends where the root comes, or where something that it already has comes again. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "motion/live/vmc.h"

enum { SN_MOST_BLENDS = 1024, SN_MOST_RECORDED_FRAMES = 250000, SN_MOST_RECORDED_SECONDS = 3600 };

/* On the bone's parent, in canonical space. */
typedef struct sn_vmc_place {
    float position[3], rotation[4];
} sn_vmc_place;

typedef struct sn_vmc_frame {
    double time; /* seconds from the first frame to arrive */
    double sent; /* by the sender's clock, or NAN */
    uint64_t hash;
    sn_vmc_bone_set bones;
    const sn_vmc_place *places; /* one for each of those, in their order */
    int blend_count;
    const float *blends; /* all that were known by then */
} sn_vmc_frame;

typedef struct sn_stream_counts {
    int64_t packets, malformed; /* a malformed packet's sound messages still count */
    int64_t frames, late, repeated, restarts;
} sn_stream_counts;

/* Start one as {arena}. */
typedef struct sn_vmc_inbox {
    sn_arena *arena;
    sn_stream_counts counts;
    sn_vmc_bone_set seen;
    sn_vmc_place first[SN_VMC_BONE_COUNT], latest[SN_VMC_BONE_COUNT];
    sn_text_list blend_names;
    float blends[SN_MOST_BLENDS];
    SN_LIST(sn_vmc_frame) frames; /* as they arrived, up to the limits above */
    double newest;                /* the largest of their times */
    bool is_full;
    struct sn_vmc_assembly *assembly;
} sn_vmc_inbox;

/* `arrival` is in seconds, on any clock that does not run backwards. */
void sn_vmc_inbox_add(sn_vmc_inbox *inbox, sn_bytes packet, double arrival);

/* Ends the frame in hand, which is otherwise listed only when the next begins. */
void sn_vmc_inbox_flush(sn_vmc_inbox *inbox);

static inline bool sn_vmc_inbox_has_pose(const sn_vmc_inbox *inbox) {
    return inbox->seen != 0 || inbox->blend_names.count > 0;
}
