/* Blends a take's layers into the value of one property. For this folder only: the others use sampler.h. */
#pragma once

#include "base/map.h"
#include "scene/take.h"

/* One layer's part in a property. */
typedef struct sn_mix {
    const sn_track *track;
    const sn_layer *layer; /* NULL for the first, which replaces the rest value */
    struct sn_mix *next;   /* the part of the next layer up */
    int cursors[3], weight_cursor;
} sn_mix;

/* Whether one track alone, on the first layer, gives the property its value. */
static inline bool sn_mix_is_single(const sn_mix *mix) {
    return !mix->layer && !mix->next;
}

/* Start one as {0} for a take that animates nothing. */
typedef struct sn_mixer {
    SN_LIST(sn_mix *) properties; /* the lowest part of each animated property, in the order of their tracks */
    sn_map by_key;
} sn_mixer;

/* Leaves out muted layers. */
sn_mixer sn_mixer_of(sn_arena *arena, const sn_take *take);

/* NULL if no layer animates the property. */
sn_mix *sn_mixer_find(const sn_mixer *mixer, int node, sn_channel channel, int index);

/* Any property but rotation. With no mix these all give the rest value. */
sn_vec3 sn_mix_value(sn_mix *mix, sn_ticks time, sn_vec3 rest);

/* The arithmetic of one part above the first, for unmixer.c to undo. */
double sn_mix_weight(sn_mix *part, sn_ticks time);
double sn_signed_power(double base, double exponent);

sn_vec3 sn_mix_angles(sn_mix *mix, sn_ticks time, sn_vec3 rest_angles, sn_euler_order order);
sn_quat sn_mix_rotation(sn_mix *mix, sn_ticks time, sn_vec3 rest_angles, sn_euler_order order);
