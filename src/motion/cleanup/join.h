/* Puts takes of one scene end to end, each placed where the one before leaves off. */
#pragma once

#include "character/character.h"

typedef struct sn_joining {
    const sn_character *character; /* without one, nothing is aligned and no foot is held */
    int overlap;                   /* frames from the start of each blend to its end */
    int search;                    /* how many frames each take may lose at a seam, for a better one */
    bool aligns;
    /* Found: */
    sn_int_list seams; /* the frame on which each blend starts, counted from the first */
    double shortfall;  /* metres that a planted foot still slides, for lack of reach */
} sn_joining;

/* `out` takes after the first of the parts, of which there are at least two. They are left as they are. */
bool sn_join_takes(sn_scene *scene, sn_int_list parts, sn_joining *joining, sn_take *out, sn_notes *notes,
                   sn_error *err);
