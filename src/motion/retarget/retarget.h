/* Moves a take from one body to another. docs/retargeting.md gives the method. */
#pragma once

#include "motion/retarget/grips.h"
#include "motion/retarget/parts.h"

typedef SN_LIST(sn_driven_part) sn_driven_parts;

typedef struct sn_retarget_report {
    bool is_loop;
    sn_frame_spans grips;
    /* Metres. The input's slide is at the character's size, and in the same stands. */
    double slide, input_slide, penetration;
    bool is_in_place;
    double floor; /* the height that was taken for the actor's, in its legs */
} sn_retarget_report;

/* Adds the actor's take, with its name, timing and events, to `scene`: the character's, or a clone of that. */
bool sn_retarget_take(const sn_retarget_plan *plan, const sn_take *take, sn_driven_parts parts, sn_scene *scene,
                      sn_retarget_report *report, sn_error *err);
