#include "render/raster.h"

#include <float.h>
#include <string.h>

/* Where across the pixel each of its rows of samples is taken: a rotated grid, which suits near-upright edges. */
static const double SAMPLE_X[SN_SAMPLES] = {0.375, 0.875, 0.125, 0.625};

sn_raster sn_raster_with_room(sn_arena *arena, int width, int height) {
    return (sn_raster){.samples = SN_ARRAY_UNSET(arena, sn_sample, (size_t)width * (size_t)height * SN_SAMPLES)};
}

void sn_raster_move(sn_raster *raster, sn_rect window) {
    static const sn_sample empty[SN_SAMPLES] = {
        {-FLT_MAX, SN_NONE}, {-FLT_MAX, SN_NONE}, {-FLT_MAX, SN_NONE}, {-FLT_MAX, SN_NONE}};
    sn_sample *samples = raster->samples;
    *raster = (sn_raster){window.x, window.y, window.width, window.height, samples};
    for (size_t i = 0; i < (size_t)window.width * (size_t)window.height; i++)
        memcpy(samples + i * SN_SAMPLES, empty, sizeof empty);
}

sn_raster sn_raster_new(sn_arena *arena, int width, int height) {
    sn_raster raster = sn_raster_with_room(arena, width, height);
    sn_raster_move(&raster, (sn_rect){0, 0, width, height});
    return raster;
}

/* The first whole number from `value` on, held between `least` and `most`. */
static inline int first_from(double value, double least, double most) {
    value = SN_MAX(value, least);
    value = SN_MIN(value, most);
    int whole = (int)value;
    return whole + (whole < value);
}

static inline int first_row_from(const sn_raster *raster, double y) {
    return first_from(y * SN_SAMPLES - 0.5, raster->top * SN_SAMPLES, (raster->top + raster->height) * SN_SAMPLES);
}

/* Nearness across a triangle. */
typedef struct plane {
    sn_vec3 point;
    double per_x, per_y;
} plane;

typedef struct edge {
    double x, y, slope; /* of its top */
} edge;

static inline edge edge_of(sn_vec3 top, sn_vec3 bottom) {
    return (edge){top.x, top.y, (bottom.x - top.x) / (bottom.y - top.y)};
}

/* Every edge is followed from its top by the same sums, so two triangles agree exactly on where it is. */
static void fill_rows(const sn_raster *raster, int first_row, int end_row, edge one, edge other, const plane *p,
                      int id) {
    double least = raster->left, most = raster->left + raster->width;
    for (int row = first_row; row < end_row; row++) {
        int place = (int)((unsigned)row % SN_SAMPLES);
        double y = (row + 0.5) / SN_SAMPLES, offset = SAMPLE_X[place];
        double a = one.x + one.slope * (y - one.y) - offset, b = other.x + other.slope * (y - other.y) - offset;
        int first = first_from(SN_MIN(a, b), least, most), end = first_from(SN_MAX(a, b), least, most);
        if (first >= end) continue;
        double nearness = p->point.z + p->per_x * (first + offset - p->point.x) + p->per_y * (y - p->point.y);
        sn_sample *sample = sn_raster_pixel(raster, first, row / SN_SAMPLES) + place;
        for (int x = first; x < end; x++, nearness += p->per_x) {
            sn_sample *at = sample + (x - first) * SN_SAMPLES;
            if ((float)nearness > at->nearness) *at = (sn_sample){(float)nearness, id};
        }
    }
}

static inline void order_by_y(sn_vec3 *upper, sn_vec3 *lower) {
    if (upper->y <= lower->y) return;
    sn_vec3 held = *upper;
    *upper = *lower;
    *lower = held;
}

void sn_raster_flat_triangle(const sn_raster *raster, const sn_vec3 corners[3], int id) {
    sn_vec3 top = corners[0], middle = corners[1], bottom = corners[2];
    sn_vec3 sum = sn_v3_add(sn_v3_add(top, middle), bottom);
    if (!isfinite(sum.x + sum.y + sum.z)) return;
    order_by_y(&top, &middle);
    order_by_y(&middle, &bottom);
    order_by_y(&top, &middle);
    int first = first_row_from(raster, top.y), end = first_row_from(raster, bottom.y);
    if (first >= end) return;
    sn_vec3 normal = sn_v3_cross(sn_v3_sub(middle, top), sn_v3_sub(bottom, top));
    if (normal.z == 0) return;
    plane nearness = {top, -normal.x / normal.z, -normal.y / normal.z};
    edge tallest = edge_of(top, bottom);
    int bend = first_row_from(raster, middle.y);
    if (first < bend) fill_rows(raster, first, bend, edge_of(top, middle), tallest, &nearness, id);
    if (bend < end) fill_rows(raster, bend, end, edge_of(middle, bottom), tallest, &nearness, id);
}
