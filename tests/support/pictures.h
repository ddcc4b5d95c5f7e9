/* Ways to measure a picture. */
#pragma once

#include "render/image.h"
#include "support/check.h"

static inline sn_vec3 color_at(const sn_image *image, int x, int y) {
    return sn_rgb_to_color(*sn_image_pixel(image, x, y));
}

/* The pixels' red, added up: the area of what was drawn in white on black. */
static inline double ink_of(const sn_image *image) {
    double ink = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            ink += color_at(image, x, y).x;
    return ink;
}

static inline bool images_equal(const sn_image *a, const sn_image *b) {
    if (a->width != b->width || a->height != b->height) return false;
    for (int y = 0; y < a->height; y++)
        if (memcmp(sn_image_pixel(a, 0, y), sn_image_pixel(b, 0, y), (size_t)a->width * sizeof(sn_rgb)) != 0)
            return false;
    return true;
}
