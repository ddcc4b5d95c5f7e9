#include "render/raster.h"

#include "render/lanes.h"

#include <float.h>
#include <limits.h>

/* Where in the pixel its samples are taken: a rotated grid, which suits near-upright and near-level edges. */
static const sn_sample_floats SAMPLE_X = {0.375F, 0.875F, 0.125F, 0.625F}, SAMPLE_Y = {0.125F, 0.375F, 0.625F, 0.875F};

sn_raster sn_raster_with_room(sn_arena *arena, int width, int height) {
    return (sn_raster){.pixels = SN_ARRAY_UNSET(arena, sn_samples, (size_t)width * (size_t)height)};
}

void sn_raster_move(sn_raster *raster, sn_rect window) {
    const sn_samples empty = {{-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}, {SN_NONE, SN_NONE, SN_NONE, SN_NONE}};
    sn_samples *pixels = raster->pixels;
    *raster = (sn_raster){window.x, window.y, window.width, window.height, pixels};
    for (size_t i = 0; i < (size_t)window.width * (size_t)window.height; i++)
        pixels[i] = empty;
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

/* A level one has no slope, but no row of samples meets it. */
static inline edge edge_of(sn_vec3 top, sn_vec3 bottom) {
    return (edge){top.x, top.y, (bottom.x - top.x) / (bottom.y - top.y)};
}

/* A triangle's edges, and the rows of samples at which it starts, bends and ends. */
typedef struct outline {
    edge tallest, upper, lower;
    int first, bend, end;
} outline;

#ifdef __GNUC__
static const sn_sample_ints SAMPLE_ROW = {0, 1, 2, 3};

static inline sn_sample_ints pick_ints(sn_sample_ints where, sn_sample_ints there, sn_sample_ints elsewhere) {
    return (where & there) | (~where & elsewhere);
}

static inline sn_sample_floats pick(sn_sample_ints where, sn_sample_floats there, sn_sample_floats elsewhere) {
    return (sn_sample_floats)pick_ints(where, (sn_sample_ints)there, (sn_sample_ints)elsewhere);
}

/* The edge's x in each row of samples of the pixels at `y`. Every edge is followed from its top by the same sums, so
 * two triangles agree exactly on where it is. */
static inline sn_sample_floats crossings(edge e, int y) {
    return (float)(e.x + e.slope * (y - e.y)) + (float)e.slope * SAMPLE_Y;
}

/* In each row of samples, the first pixel whose sample is not left of `x`, held inside the window. */
static inline sn_sample_ints first_columns(const sn_raster *raster, sn_sample_floats x) {
    sn_sample_floats none = {0}, least = none + (float)raster->left, most = least + (float)raster->width;
    x -= SAMPLE_X;
    x = pick(x > least, x, least);
    x = pick(x < most, x, most);
    sn_sample_ints whole = __builtin_convertvector(x, sn_sample_ints);
    return whole - (__builtin_convertvector(whole, sn_sample_floats) < x);
}

static inline int least_of(sn_sample_ints values) {
    int upper = SN_MIN(values[0], values[1]), lower = SN_MIN(values[2], values[3]);
    return SN_MIN(upper, lower);
}

/* Fills each row of samples from one column until the other. No branch depends on a sample, since most triangles are a
 * few pixels wide and such branches could not be foreseen. */
static inline void fill_row(const sn_raster *raster, int y, sn_sample_ints one, sn_sample_ints other, const plane *p,
                            int id) {
    sn_sample_ints none = {0}, is_empty = one == other, first = pick_ints(one < other, one, other);
    sn_sample_ints end = one + other - first;
    int left = least_of(pick_ints(is_empty, none + INT_MAX, first)), right = -least_of(~is_empty & -end);
    if (left >= right) return;
    float at_left = (float)(p->point.z + p->per_x * (left - p->point.x) + p->per_y * (y - p->point.y));
    float per_x = (float)p->per_x;
    sn_sample_floats rise = per_x * SAMPLE_X + (float)p->per_y * SAMPLE_Y;
    sn_samples *pixel = sn_raster_pixel(raster, left, y);
    for (sn_sample_ints x = none + left; left < right; left++, pixel++, x += 1, rise += per_x) {
        sn_sample_floats nearness = at_left + rise;
        sn_sample_ints wins = ~(first > x) & (end > x) & (nearness > pixel->nearness);
        *pixel = (sn_samples){pick(wins, nearness, pixel->nearness), pick_ints(wins, none + id, pixel->id)};
    }
}

static inline void draw_row(const sn_raster *raster, int y, const outline *o, const plane *p, int id) {
    sn_sample_ints row = y * SN_SAMPLES + SAMPLE_ROW, one = first_columns(raster, crossings(o->tallest, y));
    sn_sample_ints other = first_columns(raster, pick(row < o->bend, crossings(o->upper, y), crossings(o->lower, y)));
    fill_row(raster, y, one, pick_ints((row >= o->first) & (row < o->end), other, one), p, id);
}
#else
static int first_column(const sn_raster *raster, edge e, int y, int sample) {
    float x = (float)(e.x + e.slope * (y - e.y)) + (float)e.slope * SAMPLE_Y[sample] - SAMPLE_X[sample];
    return first_from(x, raster->left, raster->left + raster->width);
}

static void draw_row(const sn_raster *raster, int y, const outline *o, const plane *p, int id) {
    int first[SN_SAMPLES] = {0}, end[SN_SAMPLES] = {0}, left = INT_MAX;
    for (int i = 0, row = y * SN_SAMPLES; i < SN_SAMPLES; i++, row++) {
        int one = first_column(raster, o->tallest, y, i);
        int other = first_column(raster, row < o->bend ? o->upper : o->lower, y, i);
        if (row < o->first || row >= o->end || one == other) continue;
        first[i] = SN_MIN(one, other);
        end[i] = SN_MAX(one, other);
        left = SN_MIN(left, first[i]);
    }
    if (left == INT_MAX) return;
    float at_left = (float)(p->point.z + p->per_x * (left - p->point.x) + p->per_y * (y - p->point.y));
    for (int i = 0; i < SN_SAMPLES; i++) {
        float rise = (float)p->per_x * SAMPLE_X[i] + (float)p->per_y * SAMPLE_Y[i];
        for (int x = left; x < end[i]; x++, rise += (float)p->per_x) {
            sn_samples *pixel = sn_raster_pixel(raster, x, y);
            if (x < first[i] || !(at_left + rise > pixel->nearness[i])) continue;
            pixel->nearness[i] = at_left + rise;
            pixel->id[i] = id;
        }
    }
}
#endif

static inline void order_by_y(sn_vec3 *upper, sn_vec3 *lower) {
    if (upper->y <= lower->y) return;
    sn_vec3 held = *upper;
    *upper = *lower;
    *lower = held;
}

SN_WIDE void sn_raster_flat_triangle(const sn_raster *raster, const sn_vec3 corners[3], int id) {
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
    outline o = {edge_of(top, bottom),
                 edge_of(top, middle),
                 edge_of(middle, bottom),
                 first,
                 first_row_from(raster, middle.y),
                 end};
    for (int y = first / SN_SAMPLES; y * SN_SAMPLES < end; y++)
        draw_row(raster, y, &o, &nearness, id);
}
