/* Finds the nearest triangle at several samples in each pixel. Shading comes later, once for each that is seen. */
#pragma once

#include "base/list.h"
#include "render/view.h"

enum { SN_SAMPLES = 4 }; /* in a pixel, each in a row and a column of its own */

typedef struct sn_sample {
    float nearness;
    int id; /* or SN_NONE */
} sn_sample;

typedef struct sn_raster {
    int width, height;
    sn_sample *samples;
} sn_raster;

static inline sn_sample *sn_raster_pixel(const sn_raster *raster, int x, int y) {
    return raster->samples + ((size_t)y * (size_t)raster->width + (size_t)x) * SN_SAMPLES;
}

sn_raster sn_raster_new(sn_arena *arena, int width, int height);

/* What is drawn next covers all that is there, however near. */
void sn_raster_next_layer(const sn_raster *raster);

/* Corners are in pixels, with a z that is greater for nearer points. Both sides are drawn. Triangles that share an
 * edge leave no gap; one with a corner that is not finite is left out. */
void sn_raster_flat_triangle(const sn_raster *raster, const sn_vec3 corners[3], int id);

/* Draws the part of a triangle in the world that lies beyond the view's near plane. */
void sn_raster_triangle(const sn_raster *raster, const sn_view *view, const sn_vec3 corners[3], int id);
