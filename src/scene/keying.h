/* Builds a track with a key on every frame. For this folder only. */
#pragma once

#include "scene/take.h"

typedef struct sn_keying {
    sn_track track;
    int width;
    double *values[4]; /* of the track's curves */
} sn_keying;

/* The track is complete but for its values. It borrows the frames' times. */
sn_keying sn_keying_start(sn_arena *arena, int node, sn_channel channel, int index, int width, sn_frames frames);

/* Frames are set in rising order. A quaternion takes the sign nearer to the frame before. */
void sn_keying_set(sn_keying *keying, int frame, const double *components);
