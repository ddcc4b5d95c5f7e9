/* A BVH file in its own terms: joints, their channels, and a column of numbers for each channel. */
#pragma once

#include "base/buffer.h"
#include "base/notes.h"
#include "math/euler.h"
#include "math/time.h"

typedef enum sn_bvh_part { SN_BVH_POSITION, SN_BVH_ROTATION, SN_BVH_SCALE, SN_BVH_PART_COUNT } sn_bvh_part;

enum { SN_BVH_MOST_CHANNELS = 3 * SN_BVH_PART_COUNT };

typedef struct sn_bvh_channel {
    sn_bvh_part part;
    int axis;
    const double *values; /* one for each frame */
} sn_bvh_channel;

/* A piece of the file's text. */
typedef struct sn_bvh_span {
    const char *start, *end;
} sn_bvh_span;

typedef struct sn_bvh_joint {
    const char *name;
    int parent;  /* an earlier joint, or SN_NONE */
    bool is_tip; /* an End Site */
    sn_vec3 offset;
    int first_column, channel_count;
    sn_bvh_channel channels[SN_BVH_MOST_CHANNELS];
    sn_bvh_span name_text, offset_text[3], channels_text; /* NULL where the file has none */
} sn_bvh_joint;

typedef struct sn_bvh_tree {
    SN_LIST(sn_bvh_joint) joints; /* depth first */
    int column_count, frame_count;
    sn_rate rate;
    sn_bvh_span text; /* the whole file as UTF-8; NULL, like the spans below, in a tree that is to be written */
    sn_bvh_span frame_count_text, frame_time_text;
} sn_bvh_tree;

/* Such as "Xposition". */
const char *sn_bvh_channel_name(sn_bvh_part part, int axis);

/* The index among the joint's channels, or SN_NONE. */
int sn_bvh_find_channel(const sn_bvh_joint *joint, sn_bvh_part part, int axis);

/* BVH lists the last turn first. Axes without a channel never turn, so their place is free. */
sn_euler_order sn_bvh_rotation_order(const sn_bvh_joint *joint);

/* `bytes` are followed by a zero byte. Errors give the line. */
sn_bvh_tree *sn_bvh_parse(sn_arena *arena, sn_bytes bytes, sn_notes *notes, sn_error *err);
