/* Flat, antialiased drawing on an image. Whatever falls outside it is left out. */
#pragma once

#include "render/image.h"

/* In pixels from the top left corner, so the first pixel's centre is at 0.5, 0.5. */
typedef struct sn_spot {
    double x, y;
} sn_spot;

/* With round ends, so a line of no length is a dot. */
void sn_paint_line(const sn_image *image, sn_spot from, sn_spot to, double width, sn_rgb rgb);

/* Joined lines, as one shape: no pixel is painted twice. */
void sn_paint_path(const sn_image *image, const sn_spot *spots, int count, double width, sn_rgb rgb);
