/* Finds the nearest triangle at several samples in each pixel. Shading comes later, once for each that is seen. */
#pragma once

#include "base/list.h"
#include "render/image.h"

enum { SN_SAMPLES = 4 }; /* in a pixel, each in a row and a column of its own */

/* One value for each sample of a pixel. As vectors, arithmetic works on all at once, and a comparison gives -1 where it
 * holds. MSVC has no such types, and gets the same bits from loops. */
#ifdef __GNUC__
typedef float sn_sample_floats __attribute__((vector_size(SN_SAMPLES * sizeof(float))));
typedef int sn_sample_ints __attribute__((vector_size(SN_SAMPLES * sizeof(int))));
#else
typedef float sn_sample_floats[SN_SAMPLES];
typedef int sn_sample_ints[SN_SAMPLES];
#endif

typedef struct sn_samples {
    sn_sample_floats nearness;
    sn_sample_ints id; /* or SN_NONE */
} sn_samples;

/* A window on a picture, in whose pixels all places are given. */
typedef struct sn_raster {
    int left, top, width, height;
    sn_samples *pixels;
} sn_raster;

static inline sn_samples *sn_raster_pixel(const sn_raster *raster, int x, int y) {
    return raster->pixels + (size_t)(y - raster->top) * (size_t)raster->width + (size_t)(x - raster->left);
}

/* How many of a pixel's samples show a triangle, and the id of one of those. */
static inline int sn_raster_cover(const sn_samples *samples, int *id) {
    int cover = 0;
    *id = SN_NONE;
    for (int i = 0; i < SN_SAMPLES; i++) {
        cover += samples->id[i] != SN_NONE;
        *id = SN_MAX(*id, samples->id[i]);
    }
    return cover;
}

/* Empties the samples that are no nearer than the other's. */
static inline void sn_samples_hide_behind(sn_samples *own, const sn_samples *other) {
#ifdef __GNUC__
    own->id |= other->nearness >= own->nearness; /* -1 is SN_NONE */
#else
    for (int i = 0; i < SN_SAMPLES; i++)
        if (other->nearness[i] >= own->nearness[i]) own->id[i] = SN_NONE;
#endif
}

/* An empty one, at the top left. */
sn_raster sn_raster_new(sn_arena *arena, int width, int height);

/* One that covers nothing until it is moved. */
sn_raster sn_raster_with_room(sn_arena *arena, int width, int height);

/* Empties it. The window has no more pixels than it was made with. */
void sn_raster_move(sn_raster *raster, sn_rect window);

/* Corners are in pixels, with a z that is greater for nearer points. Both sides are drawn. Triangles that share an
 * edge leave no gap; one with a corner that is not finite is left out. */
void sn_raster_flat_triangle(const sn_raster *raster, const sn_vec3 corners[3], int id);
