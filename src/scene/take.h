/* Animation: a take is a stack of layers, a layer a set of tracks, a track the curves of one property of one node. */
#pragma once

#include "base/list.h"
#include "math/euler.h"
#include "scene/curve.h"

typedef enum sn_channel {
    SN_CHANNEL_TRANSLATION, /* x, y, z */
    SN_CHANNEL_EULER,       /* the node's rotation: x, y, z in degrees, in the node's order */
    SN_CHANNEL_QUATERNION,  /* the same property, as x, y, z, w on one array of times; linear keys are slerped */
    SN_CHANNEL_SCALE,       /* x, y, z */
    SN_CHANNEL_VISIBILITY,  /* 0 is hidden */
    SN_CHANNEL_MORPH,       /* the weight of morph `index` of the node's mesh; 1 is full */
    SN_CHANNEL_LENS,        /* the focal length of the node's camera, in millimetres */
    SN_CHANNEL_PROPERTY,    /* custom property `index` of the node */
} sn_channel;

typedef struct sn_track {
    int node;
    sn_channel channel;
    int index;                 /* 0 unless the channel says otherwise */
    const sn_curve *curves[4]; /* NULL where a component has no keys; a quaternion has all four or none */
    double constants[4];       /* the value of such a component */
} sn_track;

typedef enum sn_blend { SN_BLEND_ADD, SN_BLEND_OVERRIDE, SN_BLEND_PASS_THROUGH } sn_blend;

double sn_kept_share(sn_blend blend, double weight); /* of the value of the layers below */

/* A curve of something that the scene does not hold, such as a light's colour. It only follows edits of time. */
typedef struct sn_foreign_curve {
    int origin;
    const sn_curve *curve;
} sn_foreign_curve;

typedef struct sn_layer {
    const char *name;
    int origin;
    sn_blend blend; /* the first layer always replaces the rest pose */
    double weight;  /* 1 is full */
    const sn_curve *weight_curve;
    bool muted;
    bool rotation_by_channel, scale_by_channel; /* blend as plain numbers, not as quaternions and factors */
    SN_LIST(sn_track) tracks;                   /* at most one for each property */
    const sn_foreign_curve *foreign_curves;
    int foreign_count;
} sn_layer;

/* A deleted event is the memory of a detected one that its user moved or took away, so that detecting again leaves it
 * out. A tool that edits a take treats it like any other event; whatever shows or plays events skips it. */
typedef struct sn_event {
    const char *name;
    int node;          /* or SN_NONE */
    sn_ticks time;     /* on the take's own clock, like its keys; it may fall between frames */
    sn_ticks duration; /* 0 unless it is a span, such as a foot's contact */
    bool is_manual;    /* made or corrected by its user, so no detection replaces it */
    bool is_deleted;
} sn_event;

/* From `time` until the next cut, the take is seen through this camera. The first cut also counts before its time. */
typedef struct sn_cut {
    sn_ticks time;
    int camera; /* a node that has one */
} sn_cut;

typedef struct sn_take {
    const char *name;
    int origin;
    sn_ticks start, stop; /* keys may lie outside */
    SN_LIST(sn_layer) layers;
    SN_LIST(sn_event) events; /* in time order */
    SN_LIST(sn_cut) cuts;     /* likewise; like keys, they may lie outside the range */
} sn_take;

#define SN_BASE_LAYER_NAME "BaseLayer"

/* Adds a layer of full weight. */
sn_layer *sn_take_add_layer(sn_arena *arena, sn_take *take, const char *name);

/* Whether any layer has a track. */
bool sn_take_has_tracks(const sn_take *take);

/* Orders the events by time, keeping the order of those at one time. */
void sn_take_sort_events(sn_arena *arena, sn_take *take);

/* Files round their times, so a time within this share of a frame counts as lying on it. */
#define SN_ON_FRAME 0.05

typedef struct sn_frames {
    const sn_ticks *times;
    int count;
} sn_frames;

/* Every frame from the take's start to the one nearest its stop. Fails past SN_MAX_FRAMES. */
bool sn_take_frames(sn_arena *arena, const sn_take *take, sn_rate rate, sn_frames *out, sn_error *err);

static inline bool sn_channel_is_rotation(sn_channel channel) {
    return channel == SN_CHANNEL_EULER || channel == SN_CHANNEL_QUATERNION;
}

static inline bool sn_channel_is_transform(sn_channel channel) {
    return channel == SN_CHANNEL_TRANSLATION || channel == SN_CHANNEL_SCALE || sn_channel_is_rotation(channel);
}

int sn_channel_width(sn_channel channel); /* components; a custom property may use fewer */

/* Tracks with equal keys drive one property. The two forms of rotation count as one. */
int64_t sn_property_key(int node, sn_channel channel, int index);

/* `cursor` as in sn_curve_value. */
sn_quat sn_track_quaternion(const sn_track *track, sn_ticks time, int *cursor);

/* A quaternion track as continuous Euler curves that start nearest to `near`, for formats that hold nothing else.
 * The two interpolate differently, so where keys lie more than a frame apart, each frame between gets a key.
 * Near gimbal lock, where they differ most, keys are added between frames too. */
sn_track sn_track_to_euler(sn_arena *arena, const sn_track *track, sn_euler_order order, sn_vec3 near, sn_rate rate);
