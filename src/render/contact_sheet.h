/* One picture of a clip: a header, a grid of frames, and an overview. */
#pragma once

#include "op/op.h"
#include "render/framing.h"

typedef struct sn_sheet {
    const char *title, *subtitle, *details; /* the header, from left to right */
    sn_frames frames;                       /* at least one, in time order */
    sn_ticks start, stop;                   /* what the overview covers; it is left out if they are equal */
    int columns;
    sn_framing framing;
} sn_sheet;

/* Tells the host of its progress. Refuses a picture too large to be of use. */
bool sn_sheet_draw(sn_arena *arena, const sn_sheet *sheet, sn_subject *subject, const sn_host *host, sn_image *out,
                   sn_error *err);
