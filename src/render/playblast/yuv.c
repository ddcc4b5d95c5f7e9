#include "render/playblast/yuv.h"

#include "render/lanes.h"

enum { RUN = 2 * SN_LANES };

/* Weights of red, green and blue, in 256ths for brightness (219 / 255 of the standard's) and 1,024ths for colour (224 /
 * 255), with what each adds to round. Those of a colour add up to 0, so grey stays grey. */
static inline uint8_t luma_of(sn_rgb rgb) {
    uint16_t red = rgb >> 16 & 255, green = rgb >> 8 & 255, blue = rgb & 255;
    return (uint8_t)((uint16_t)(47 * red + 157 * green + 16 * blue + (16 << 8) + 128) >> 8);
}

/* Of a square of four pixels. */
static inline void store_chroma(const sn_rgb *upper, const sn_rgb *lower, uint8_t *u, uint8_t *v) {
    uint32_t outer = (upper[0] & 0xFF00FF) + (upper[1] & 0xFF00FF) + (lower[0] & 0xFF00FF) + (lower[1] & 0xFF00FF);
    uint32_t green = ((upper[0] & 0xFF00) + (upper[1] & 0xFF00) + (lower[0] & 0xFF00) + (lower[1] & 0xFF00)) >> 8;
    uint32_t red = outer >> 16, blue = outer & 0xFFFF, middle = (128 << 12) + (1 << 11);
    *u = (uint8_t)((middle + 450 * blue - 103 * red - 347 * green) >> 12);
    *v = (uint8_t)((middle + 450 * red - 409 * green - 41 * blue) >> 12);
}

SN_WIDE static void convert_luma(const sn_rgb *restrict row, size_t width, uint8_t *restrict luma) {
    size_t x = 0;
    for (; x + RUN <= width; x += RUN)
        for (size_t i = 0; i < RUN; i++)
            luma[x + i] = luma_of(row[x + i]);
    for (; x < width; x++)
        luma[x] = luma_of(row[x]);
}

SN_WIDE static void convert_chroma(const sn_rgb *restrict upper, const sn_rgb *restrict lower, size_t count,
                                   uint8_t *restrict u, uint8_t *restrict v) {
    size_t x = 0;
    for (; x + RUN <= count; x += RUN)
        for (size_t i = 0; i < RUN; i++)
            store_chroma(upper + 2 * (x + i), lower + 2 * (x + i), u + x + i, v + x + i);
    for (; x < count; x++)
        store_chroma(upper + 2 * x, lower + 2 * x, u + x, v + x);
}

void sn_image_to_yuv(const sn_image *image, uint8_t *yuv) {
    size_t width = (size_t)image->width, area = width * (size_t)image->height;
    uint8_t *u = yuv + area, *v = u + area / 4;
    for (int y = 0; y < image->height; y += 2, yuv += 2 * width, u += width / 2, v += width / 2) {
        const sn_rgb *upper = sn_image_pixel(image, 0, y), *lower = sn_image_pixel(image, 0, y + 1);
        convert_luma(upper, width, yuv);
        convert_luma(lower, width, yuv + width);
        convert_chroma(upper, lower, width / 2, u, v);
    }
}
