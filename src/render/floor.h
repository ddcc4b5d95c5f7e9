/* A level floor with a grid and a shadow, which fades into a plain backdrop. */
#pragma once

#include "render/shadow.h"
#include "render/view.h"

typedef struct sn_floor {
    sn_vec3 center; /* of the lit part; its y is the floor's height */
    double reach;   /* from there to where shadows end and the floor starts to fade */
    double grid_step;
} sn_floor;

/* Fills a row of the view's picture. */
void sn_floor_paint_row(const sn_floor *floor, const sn_shadow *shadow, const sn_view *view, int y, sn_rgb *row);

/* How a pixel would look if the floor had this screen colour there, and no grid. */
sn_rgb sn_floor_mark(const sn_floor *floor, const sn_shadow *shadow, const sn_view *view, int x, int y, sn_vec3 color);
