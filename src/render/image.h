/* Pictures in memory, and as PNG files. */
#pragma once

#include "base/buffer.h"
#include "math/vec.h"

enum { SN_PIXEL_SIZE = 3 }; /* red, green, blue */

/* Rows run from the top. Copies share the pixels. */
typedef struct sn_image {
    int width, height;
    size_t stride; /* bytes from one row to the next */
    uint8_t *pixels;
} sn_image;

typedef struct sn_rect {
    int x, y, width, height;
} sn_rect;

/* 0xRRGGBB, as a screen shows it. */
typedef uint32_t sn_rgb;

static inline uint8_t *sn_image_pixel(const sn_image *image, int x, int y) {
    return image->pixels + (size_t)y * image->stride + (size_t)x * SN_PIXEL_SIZE;
}

/* Red, green and blue from 0 to 1, for mixing. */
static inline sn_vec3 sn_rgb_to_color(sn_rgb rgb) {
    return sn_v3((rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
}

/* The colour must lie between 0 and 1. */
static inline void sn_pixel_store(uint8_t *pixel, sn_vec3 color) {
    for (int channel = 0; channel < SN_PIXEL_SIZE; channel++)
        pixel[channel] = (uint8_t)(color.at[channel] * 255 + 0.5);
}

static inline sn_vec3 sn_pixel_load(const uint8_t *pixel) {
    return sn_v3_scale(sn_v3(pixel[0], pixel[1], pixel[2]), 1.0 / 255);
}

sn_image sn_image_new(sn_arena *arena, int width, int height, sn_rgb background);
void sn_image_fill(const sn_image *image, sn_rgb rgb);

/* A window on a rectangle that lies inside the image. Drawing in it draws in the image, and stops at its edges. */
sn_image sn_image_part(const sn_image *image, sn_rect rect);

bool sn_image_to_png(sn_arena *arena, const sn_image *image, sn_bytes *out, sn_error *err);
