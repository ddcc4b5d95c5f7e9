#include "render/image.h"

#include <assert.h>
#include <stb_image_write.h>
#include <string.h>

sn_image sn_image_new(sn_arena *arena, int width, int height, sn_rgb background) {
    sn_image image = {.width = width, .height = height, .stride = (size_t)width * SN_PIXEL_SIZE};
    image.pixels = sn_alloc_unset(arena, (size_t)height, image.stride);
    sn_image_fill(&image, background);
    return image;
}

void sn_image_fill(const sn_image *image, sn_rgb rgb) {
    uint8_t pixel[SN_PIXEL_SIZE];
    sn_pixel_store(pixel, sn_rgb_to_color(rgb));
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            memcpy(sn_image_pixel(image, x, y), pixel, sizeof pixel);
}

sn_image sn_image_part(const sn_image *image, sn_rect rect) {
    assert(rect.x >= 0 && rect.y >= 0 && rect.x + rect.width <= image->width && rect.y + rect.height <= image->height);
    return (sn_image){rect.width, rect.height, image->stride, sn_image_pixel(image, rect.x, rect.y)};
}

typedef struct png_room {
    uint8_t *data;
    size_t size, capacity;
} png_room;

static void keep_png(void *context, void *data, int size) {
    png_room *room = context;
    assert((size_t)size <= room->capacity - room->size);
    memcpy(room->data + room->size, data, (size_t)size);
    room->size += (size_t)size;
}

bool sn_image_to_png(sn_arena *arena, const sn_image *image, sn_bytes *out, sn_error *err) {
    /* The room is taken first, because running out of memory in the callback would leak the encoder's own. Its fixed
     * codes spend under 11 bits on a byte. */
    enum { HEADERS_SIZE = 1024 };
    size_t raw_size = ((size_t)image->width * SN_PIXEL_SIZE + 1) * (size_t)image->height;
    png_room room = {.capacity = raw_size + raw_size / 2 + HEADERS_SIZE};
    room.data = SN_ARRAY_UNSET(arena, uint8_t, room.capacity);
    if (!stbi_write_png_to_func(keep_png, &room, image->width, image->height, SN_PIXEL_SIZE, image->pixels,
                                (int)image->stride))
        return sn_fail(err, SN_ERR_LIMIT, "no memory to encode a picture of %d by %d pixels", image->width,
                       image->height);
    *out = (sn_bytes){room.data, room.size};
    return true;
}
