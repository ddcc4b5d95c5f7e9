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

    void *decoded = stbi_load_from_memory(file.data, (int)file.size, &width, &height, &channels, sizeof(sn_rgb));
    if (!decoded) return NULL;
    sn_arena_defer(arena, stbi_image_free, decoded);
    sn_rgb *pixels = decoded;
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        const uint8_t *rgba = (const uint8_t *)&pixels[i];
        pixels[i] = (sn_rgb)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
    }
    sn_image *texture = SN_NEW(arena, sn_image);
    *texture = (sn_image){width, height, (size_t)width, pixels};
    return texture;
}

typedef struct neighbours {
    int first, second;
    float share; /* of the second */
} neighbours;

static inline neighbours neighbours_at(double coordinate, int size) {
    double wrapped = fabs(coordinate) < INT_MAX ? coordinate - (int)coordinate : 0;
    double place = (wrapped + (wrapped < 0)) * size + 0.5; /* one pixel further on, so that it is never negative */
    int second = (int)place;
    return (neighbours){(second > 0 ? second : size) - 1, second < size ? second : 0, (float)(place - second)};
}

static sn_rgb sample_row(const sn_image *texture, neighbours across, int y) {
    const sn_rgb *row = sn_image_pixel(texture, 0, y);
    return sn_rgb_mix(row[across.first], row[across.second], across.share);
}

sn_vec3 sn_texture_sample(const sn_image *texture, double u, double v) {
    neighbours across = neighbours_at(u, texture->width), down = neighbours_at(1 - v, texture->height);
    return sn_rgb_to_color(
        sn_rgb_mix(sample_row(texture, across, down.first), sample_row(texture, across, down.second), down.share));
}
