/* Pictures in memory, and as PNG files. */
#pragma once

#include "base/buffer.h"
#include "math/vec.h"

/* 0xRRGGBB, as a screen shows it. */
typedef uint32_t sn_rgb;

/* Rows run from the top. Copies share the pixels. */
typedef struct sn_image {
    int width, height;
    size_t stride; /* pixels from one row to the next */
    sn_rgb *pixels;
} sn_image;

typedef struct sn_rect {
    int x, y, width, height;
} sn_rect;

static inline sn_rgb *sn_image_pixel(const sn_image *image, int x, int y) {
    return image->pixels + (size_t)y * image->stride + (size_t)x;
}

/* Red, green and blue from 0 to 1, for mixing. */
static inline sn_vec3 sn_rgb_to_color(sn_rgb rgb) {
    return sn_v3_scale(sn_v3(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255), 1.0 / 255);
}

/* `share`, from 0 to 1, is that of the second. Red and blue lie far enough apart to be mixed as one number. */
static inline sn_rgb sn_rgb_mix(sn_rgb from, sn_rgb to, float share) {
    uint32_t second = (uint32_t)(int)(share * 256), first = 256 - second;
    uint32_t outer = (from & 0xFF00FF) * first + (to & 0xFF00FF) * second + 0x800080;
    uint32_t green = (from & 0xFF00) * first + (to & 0xFF00) * second + 0x8000;
    return (outer >> 8 & 0xFF00FF) | (green >> 8 & 0xFF00);
}

sn_image sn_image_new(sn_arena *arena, int width, int height, sn_rgb background);
void sn_image_fill(const sn_image *image, sn_rgb rgb);

/* A window on a rectangle that lies inside the image. Drawing in it draws in the image, and stops at its edges. */
sn_image sn_image_part(const sn_image *image, sn_rect rect);

bool sn_image_to_png(sn_arena *arena, const sn_image *image, sn_bytes *out, sn_error *err);
