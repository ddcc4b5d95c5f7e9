/* The words on a playblast's frames. */
#pragma once

#include "render/playblast/camera_work.h"
#include "render/playblast/lettering.h"

enum { SN_RGB_GHOST = 0x5FE3C8, SN_MOST_SHOWN_EVENTS = 4 };

/* Each may be empty. */
typedef struct sn_burn_ins {
    const char *title, *ghost, *comment, *camera, *timecode, *frame;
    const char *events[SN_MOST_SHOWN_EVENTS]; /* the latest first; NULL after the last */
} sn_burn_ins;

/* How far a version has been played, so that no frame searches all events and shots. It starts zeroed. */
typedef struct sn_playhead {
    int shot, next_event;
    int shown[SN_MOST_SHOWN_EVENTS], shown_count;
} sn_playhead;

/* Frames come in order. */
sn_burn_ins sn_burn_ins_at(sn_arena *arena, const sn_screening *screening, int version, int frame,
                           const sn_setup *setup, sn_playhead *playhead);

void sn_paint_burn_ins(sn_lettering *lettering, const sn_image *image, const sn_burn_ins *words);
