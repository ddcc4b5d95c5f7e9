/* Two panels that sum up a clip: its path from above, and a time line. */
#pragma once

#include "render/footprints.h"
#include "render/paint.h"
#include "render/trail.h"

/* What the panels have in common, in pixels. */
enum { SN_PANEL_TEXT_HEIGHT = 10, SN_FRAME_DOT_WIDTH = 5 };
#define SN_PANEL_CAPTION ((sn_spot){10, 20})

typedef struct sn_overview {
    const sn_subject *subject;
    sn_trail trail;           /* at least two waypoints */
    sn_trail shown;           /* one waypoint for each frame on the sheet */
    sn_footprints footprints; /* those before the trail too */
    double floor_height;
} sn_overview;

/* The path, with the footprints and the places of the frames shown. */
void sn_paint_plan(sn_arena *arena, const sn_image *image, const sn_overview *overview);

/* The height of each foot, with the take's events and the frames shown. */
void sn_paint_time_line(sn_arena *arena, const sn_image *image, const sn_overview *overview);
