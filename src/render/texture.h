/* Colour textures. */
#pragma once

#include "render/image.h"

/* Decodes a PNG or JPEG file, and takes its pixels off `pixels_left`. Returns NULL for any other file, a damaged one,
 * or one with more pixels than are left. */
const sn_image *sn_texture_decode(sn_arena *arena, sn_bytes file, int64_t *pixels_left);

/* The screen colour between the four nearest pixels. The picture repeats, and v rises from its bottom. */
sn_vec3 sn_texture_sample(const sn_image *texture, double u, double v);
