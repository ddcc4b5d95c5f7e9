/* Puts keys into one track, as they are given. keyer.h works out what they must be. */
#pragma once

#include "scene/keyer.h"

typedef struct sn_splice {
    sn_arena *arena, *scratch;
    const sn_take *take;
    sn_rate rate;
    sn_frames frames;
    const double *values[4]; /* for each frame; NULL for a component that stays */
    sn_key_shape shape;
    /* The angles that follow may be swapped for others of the same rotation in this order. */
    bool may_respell;
    sn_euler_order order;
} sn_splice;

/* As sn_keyer_replace and sn_keyer_insert. */
void sn_splice_replace(const sn_splice *splice, sn_track *track);
void sn_splice_insert(const sn_splice *splice, sn_track *track);
