#include "render/texture.h"

#include <limits.h>
#include <stb_image.h>

const sn_image *sn_texture_decode(sn_arena *arena, sn_bytes file, int64_t *pixels_left) {
    /* The library's other decoders are less proof against damaged files. */
    bool is_known = sn_bytes_start_with(file, "\x89PNG") || sn_bytes_start_with(file, "\xFF\xD8\xFF");
    int width, height, channels;
    if (!is_known || file.size > INT_MAX) return NULL;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels)) return NULL;
    if (width < 1 || height < 1 || (int64_t)width * height > *pixels_left) return NULL;
    *pixels_left -= (int64_t)width * height;

    uint8_t *pixels = stbi_load_from_memory(file.data, (int)file.size, &width, &height, &channels, SN_PIXEL_SIZE);
    if (!pixels) return NULL;
    sn_arena_defer(arena, stbi_image_free, pixels);
    sn_image *texture = SN_NEW(arena, sn_image);
    *texture = (sn_image){width, height, (size_t)width * SN_PIXEL_SIZE, pixels};
    return texture;
}

typedef struct neighbours {
    int first, second;
    double share; /* of the second */
} neighbours;

static neighbours neighbours_at(double coordinate, int size) {
    double wrapped = isfinite(coordinate) ? coordinate - floor(coordinate) : 0;
    double place = (wrapped + 1) * size - 0.5; /* one repeat further on, so that it is never negative */
    int first = (int)place;
    return (neighbours){first % size, (first + 1) % size, place - first};
}

static sn_vec3 sample_row(const sn_image *texture, neighbours across, int y) {
    return sn_v3_lerp(sn_pixel_load(sn_image_pixel(texture, across.first, y)),
                      sn_pixel_load(sn_image_pixel(texture, across.second, y)), across.share);
}

sn_vec3 sn_texture_sample(const sn_image *texture, double u, double v) {
    neighbours across = neighbours_at(u, texture->width), down = neighbours_at(1 - v, texture->height);
    return sn_v3_lerp(sample_row(texture, across, down.first), sample_row(texture, across, down.second), down.share);
}
