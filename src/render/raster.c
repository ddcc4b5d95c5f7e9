#include "render/raster.h"

#include <float.h>

/* Where across the pixel each of its rows of samples is taken: a rotated grid, which suits near-upright edges. */
static const double SAMPLE_X[SN_SAMPLES] = {0.375, 0.875, 0.125, 0.625};

static size_t sample_count(const sn_raster *raster) {
    return (size_t)raster->width * (size_t)raster->height * SN_SAMPLES;
}

sn_raster sn_raster_new(sn_arena *arena, int width, int height) {
    sn_raster raster = {.width = width, .height = height};
    size_t count = sample_count(&raster);
    raster.samples = SN_ARRAY_UNSET(arena, sn_sample, count);
    for (size_t i = 0; i < count; i++)
        raster.samples[i] = (sn_sample){-FLT_MAX, SN_NONE};
    return raster;
}

void sn_raster_next_layer(const sn_raster *raster) {
    size_t count = sample_count(raster);
    for (size_t i = 0; i < count; i++)
        raster->samples[i].nearness = -FLT_MAX;
}

/* The first whole number from `value` on, held between 0 and `most`. */
static int first_from(double value, int most) {
    if (!(value > 0)) return 0;
    if (value >= most) return most;
    int whole = (int)value;
    return whole + (whole < value);
}

static int first_row_from(const sn_raster *raster, double y) {
    return first_from(y * SN_SAMPLES - 0.5, raster->height * SN_SAMPLES);
}

static void fill_span(const sn_raster *raster, int row, sn_vec3 left, sn_vec3 right, int id) {
    double offset = SAMPLE_X[row % SN_SAMPLES];
    int first = first_from(left.x - offset, raster->width), end = first_from(right.x - offset, raster->width);
    if (first >= end) return;
    double slope = (right.z - left.z) / (right.x - left.x);
    for (int x = first; x < end; x++) {
        sn_sample *sample = sn_raster_pixel(raster, x, row / SN_SAMPLES) + row % SN_SAMPLES;
        float nearness = (float)(left.z + (x + offset - left.x) * slope);
        if (nearness > sample->nearness) *sample = (sn_sample){nearness, id};
    }
}

/* Fills the rows of the edge from `top` to `bottom`, across to the triangle's tallest edge. Every edge is followed
 * from its top by the same sums, so two triangles agree exactly on where it is. */
static void fill_rows(const sn_raster *raster, sn_vec3 top, sn_vec3 bottom, const sn_vec3 tallest[2], int id) {
    int first = first_row_from(raster, top.y), end = first_row_from(raster, bottom.y);
    if (first >= end) return;
    sn_vec3 slope = sn_v3_scale(sn_v3_sub(bottom, top), 1 / (bottom.y - top.y));
    sn_vec3 tallest_slope = sn_v3_scale(sn_v3_sub(tallest[1], tallest[0]), 1 / (tallest[1].y - tallest[0].y));
    for (int row = first; row < end; row++) {
        double y = (row + 0.5) / SN_SAMPLES;
        sn_vec3 a = sn_v3_add_scaled(top, slope, y - top.y);
        sn_vec3 b = sn_v3_add_scaled(tallest[0], tallest_slope, y - tallest[0].y);
        fill_span(raster, row, a.x < b.x ? a : b, a.x < b.x ? b : a, id);
    }
}

static void order_by_y(sn_vec3 *upper, sn_vec3 *lower) {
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
    const sn_vec3 tallest[2] = {top, bottom};
    fill_rows(raster, top, middle, tallest, id);
    fill_rows(raster, middle, bottom, tallest, id);
}

/* Always worked out from the seen end, so that both triangles on an edge get the same point. */
static sn_vec3 near_crossing(const sn_view *view, sn_vec3 seen, sn_vec3 unseen) {
    return sn_v3_lerp(seen, unseen, (seen.z - view->near_plane) / (seen.z - unseen.z));
}

void sn_raster_triangle(const sn_raster *raster, const sn_view *view, const sn_vec3 corners[3], int id) {
    sn_vec3 local[3], kept[4];
    for (int i = 0; i < 3; i++)
        local[i] = sn_view_local(view, corners[i]);
    int count = 0;
    for (int i = 0; i < 3; i++) {
        sn_vec3 from = local[i], to = local[(i + 1) % 3];
        bool from_seen = from.z >= view->near_plane, to_seen = to.z >= view->near_plane;
        if (from_seen) kept[count++] = sn_view_project(view, from);
        if (from_seen != to_seen)
            kept[count++] =
                sn_view_project(view, from_seen ? near_crossing(view, from, to) : near_crossing(view, to, from));
    }
    for (int i = 2; i < count; i++)
        sn_raster_flat_triangle(raster, (sn_vec3[]){kept[0], kept[i - 1], kept[i]}, id);
}
