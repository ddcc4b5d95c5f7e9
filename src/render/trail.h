/* Where a subject goes during a stretch of its take. */
#pragma once

#include "render/subject.h"

enum { SN_CHARTED_LEGS = 4 };

typedef struct sn_waypoint {
    sn_ticks time;
    sn_vec3 center;                /* the hips, or the middle of the joints */
    sn_vec3 heading;               /* as sn_figure_heading gives it */
    double lowest;                 /* the height of the lowest joint or sole */
    double soles[SN_CHARTED_LEGS]; /* the height of the sole of each of a character's first legs */
} sn_waypoint;

typedef SN_LIST(sn_waypoint) sn_trail;

/* Changes the figure's pose. */
sn_waypoint sn_waypoint_at(sn_subject *subject, sn_ticks time);

/* One waypoint for each frame, or evenly spaced ones where that would be more than a picture can show. */
sn_trail sn_trail_of(sn_arena *arena, sn_subject *subject, sn_ticks start, sn_ticks stop);

/* 0, so that feet that float or sink show as such, unless the take plays plainly above or below that: then the
 * height of its lowest point. */
double sn_floor_height(sn_arena *arena, sn_subject *subject);

/* The round number (1, 2 or 5 times a power of ten) at or next above a positive value. */
double sn_round_step(double least);
