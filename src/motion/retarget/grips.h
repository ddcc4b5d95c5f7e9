/* Keeps two hands that hold one thing as far apart as the actor's are. */
#pragma once

#include "motion/retarget/acting.h"

typedef struct sn_frame_span {
    int first, last;
} sn_frame_span;

typedef SN_LIST(sn_frame_span) sn_frame_spans;

typedef struct sn_grips {
    sn_frame_spans spans;        /* in order, counted from the take's first frame */
    const double *weights;       /* for each frame: 1 in a span, and easing to 0 outside. NULL if there is no span */
    const double *given_weights; /* likewise, of the given spans alone */
} sn_grips;

/* The spans that are `given`, and those that the acting shows unless the settings forbid looking. */
sn_grips sn_find_grips(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, sn_frame_spans given);

/* Bends the arms, which must be among `nodes`, and lays those out again. */
void sn_close_grips(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, const sn_grips *grips,
                    sn_int_list nodes, const sn_poses *poses);
