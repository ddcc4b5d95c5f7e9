/* Two panels that sum up a clip: its path from above, and a time line. */
#pragma once

#include "render/footprints.h"
#include "render/trail.h"

typedef struct sn_overview {
    const sn_subject *subject;
    sn_trail trail; /* at least two waypoints */
    sn_trail shown; /* one waypoint for each frame on the sheet */
    sn_footprints footprints;
    double floor_height;
} sn_overview;

/* The path, with the footprints and the places of the frames shown. */
void sn_paint_plan(sn_arena *arena, const sn_image *image, const sn_overview *overview);

/* The height of each foot, with the take's events and the frames shown. */
void sn_paint_time_line(sn_arena *arena, const sn_image *image, const sn_overview *overview);
