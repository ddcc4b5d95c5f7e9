#include "render/image.h"

#include <assert.h>
#include <libdeflate.h>

sn_image sn_image_new(sn_arena *arena, int width, int height, sn_rgb background) {
    sn_image image = {.width = width, .height = height, .stride = (size_t)width};
    image.pixels = SN_ARRAY_UNSET(arena, sn_rgb, (size_t)height * image.stride);
    sn_image_fill(&image, background);
    return image;
}

void sn_image_fill(const sn_image *image, sn_rgb rgb) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            *sn_image_pixel(image, x, y) = rgb;
}

sn_image sn_image_part(const sn_image *image, sn_rect rect) {
    assert(rect.x >= 0 && rect.y >= 0 && rect.x + rect.width <= image->width && rect.y + rect.height <= image->height);
    return (sn_image){rect.width, rect.height, image->stride, sn_image_pixel(image, rect.x, rect.y)};
}

static void add_big_endian(sn_buffer *out, uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8)
        sn_buffer_repeat(out, (uint8_t)(number >> shift), 1);
}

static void add_chunk(sn_buffer *png, const char *type, sn_bytes content) {
    add_big_endian(png, (uint32_t)content.size);
    size_t start = png->size;
    sn_buffer_add_text(png, type);
    if (content.size > 0) sn_buffer_add(png, content.data, content.size);
    add_big_endian(png, libdeflate_crc32(0, png->data + start, png->size - start));
}

/* Each byte as its difference from the pixel to the left, which suits smooth shading. */
static sn_bytes filtered_rows(sn_arena *arena, const sn_image *image) {
    enum { FILTER_SUB = 1 };
    size_t size = (3 * (size_t)image->width + 1) * (size_t)image->height;
    uint8_t *rows = SN_ARRAY_UNSET(arena, uint8_t, size), *at = rows;
    for (int y = 0; y < image->height; y++) {
        const sn_rgb *row = sn_image_pixel(image, 0, y);
        *at++ = FILTER_SUB;
        for (int x = 0; x < image->width; x++) {
            sn_rgb pixel = row[x], left = x > 0 ? row[x - 1] : 0;
            *at++ = (uint8_t)((pixel >> 16) - (left >> 16));
            *at++ = (uint8_t)((pixel >> 8) - (left >> 8));
            *at++ = (uint8_t)(pixel - left);
        }
    }
    return (sn_bytes){rows, size};
}

static void free_compressor(void *compressor) {
    libdeflate_free_compressor(compressor);
}

bool sn_image_to_png(sn_arena *arena, const sn_image *image, sn_bytes *out, sn_error *err) {
    enum { LEVEL = 5 };
    static const uint8_t EIGHT_BIT_RGB[] = {8, 2, 0, 0, 0};
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor)
        return sn_fail(err, SN_ERR_LIMIT, "no memory to encode a picture of %d by %d pixels", image->width,
                       image->height);
    sn_arena_defer(arena, free_compressor, compressor);
    sn_bytes rows = filtered_rows(arena, image);
    size_t room = libdeflate_zlib_compress_bound(compressor, rows.size);
    uint8_t *packed = SN_ARRAY_UNSET(arena, uint8_t, room);
    sn_buffer header = {.arena = arena}, png = {.arena = arena};
    add_big_endian(&header, (uint32_t)image->width);
    add_big_endian(&header, (uint32_t)image->height);
    sn_buffer_add(&header, EIGHT_BIT_RGB, sizeof EIGHT_BIT_RGB);
    sn_buffer_add_text(&png, "\x89PNG\r\n\x1A\n");
    add_chunk(&png, "IHDR", sn_buffer_bytes(&header));
    add_chunk(&png, "IDAT",
              (sn_bytes){packed, libdeflate_zlib_compress(compressor, rows.data, rows.size, packed, room)});
    add_chunk(&png, "IEND", (sn_bytes){0});
    *out = sn_buffer_bytes(&png);
    return true;
}
