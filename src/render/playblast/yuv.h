/* Pictures as video encoders take them. */
#pragma once

#include "render/image.h"

static inline size_t sn_yuv_size(const sn_image *image) {
    return (size_t)image->width * (size_t)image->height / 2 * 3;
}

/* Planar 4:2:0, with the weights and the limited range of BT.709. The image's sides are even. */
void sn_image_to_yuv(const sn_image *image, uint8_t *yuv);
