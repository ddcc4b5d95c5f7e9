#include "render/floor.h"

#include "render/lanes.h"
#include "render/palette.h"

static const sn_vec3 FLOOR = {{0.345, 0.373, 0.427}}, GRID_LINE = {{0.47, 0.50, 0.56}}; /* screen colours */

static const float FADE_START = 0.25F, FADE_END = 2.4F; /* in reaches */
static const float LEAST_LINE_GAP = 4;                  /* pixels; lines fade as they near it, or they would shimmer */
static const float TINY = 1e-7F;

/* A row of the picture. Lengths are in grid steps, from a crossing of the grid near the centre, so floats will do. */
typedef struct scan {
    sn_vec3 crossing;
    double grid_step;
    float eye_x, eye_z, eye_height, center_x, center_z, reaches_per_step;
    float ray[3], right[3], up[3]; /* the first pixel's, and a pixel's step; their y leads towards the floor */
    float ground[3], lines[3], backdrop[3];
} scan;

enum { LONGEST_RUN = 8 * SN_LANES };

/* Where the rays of some neighbouring pixels meet the floor. It is worked out in several short passes, which the
 * processor overlaps far better than one long chain of divisions and roots. */
typedef struct run {
    int count; /* a multiple of SN_LANES */
    float x[LONGEST_RUN], z[LONGEST_RUN], spread_x[LONGEST_RUN], spread_z[LONGEST_RUN];
    float line[LONGEST_RUN], fade[LONGEST_RUN], light[LONGEST_RUN];
} run;

static scan scan_of(const sn_floor *floor, const sn_view *view, int y, sn_vec3 ground, sn_vec3 lines) {
    double step = floor->grid_step;
    scan s = {sn_v3(round(floor->center.x / step) * step, floor->center.y, round(floor->center.z / step) * step), step};
    sn_vec3 eye = sn_v3_scale(sn_v3_sub(view->eye, s.crossing), 1 / step), flip = sn_v3(1, eye.y > 0 ? -1 : 1, 1);
    s.eye_x = (float)eye.x;
    s.eye_z = (float)eye.z;
    s.eye_height = (float)fabs(eye.y);
    s.center_x = (float)((floor->center.x - s.crossing.x) / step);
    s.center_z = (float)((floor->center.z - s.crossing.z) / step);
    s.reaches_per_step = (float)(step / floor->reach);
    sn_v3_store(s.ray, sn_v3_mul(sn_view_ray(view, 0.5, y + 0.5), flip));
    sn_v3_store(s.right, sn_v3_scale(sn_v3_mul(view->right, flip), 1 / view->focal_length));
    sn_v3_store(s.up, sn_v3_scale(sn_v3_mul(view->up, flip), 1 / view->focal_length));
    sn_v3_store(s.ground, ground);
    sn_v3_store(s.lines, lines);
    sn_v3_store(s.backdrop, sn_rgb_to_color(SN_RGB_BACKDROP));
    return s;
}

/* How much of a pixel the nearest grid line covers. `spread` is the pixel's width on the floor. */
static inline float line_cover(float place, float spread) {
    float distance = fabsf(place - (place + SN_LANE_ROUNDER - SN_LANE_ROUNDER));
    return sn_lane_positive(1 - distance / (spread + TINY)) * sn_lane_positive(1 - spread * LEAST_LINE_GAP);
}

/* How far the point on the floor moves along an axis between pixels, at a depth of 1. */
static inline float spread_along(const scan *s, int axis, float slant) {
    return fabsf(s->right[axis] - slant * s->right[1]) + fabsf(s->up[axis] - slant * s->up[1]);
}

static inline int count_of(const run *r) {
    return r->count & -SN_LANES; /* tells the compiler that no pixel is left over */
}

static inline void meet_floor(const scan *restrict s, int first, run *restrict r) {
    for (int i = 0, count = count_of(r); i < count; i++) {
        float column = (float)(first + i);
        float per_fall = 1 / (sn_lane_positive(s->ray[1] + s->right[1] * column) + TINY * TINY);
        float slant_x = (s->ray[0] + s->right[0] * column) * per_fall;
        float slant_z = (s->ray[2] + s->right[2] * column) * per_fall;
        float depth = s->eye_height * per_fall;
        r->x[i] = s->eye_x + slant_x * s->eye_height;
        r->z[i] = s->eye_z + slant_z * s->eye_height;
        r->spread_x[i] = depth * spread_along(s, 0, slant_x);
        r->spread_z[i] = depth * spread_along(s, 2, slant_z);
    }
}

static inline void add_grid(run *r) {
    for (int i = 0, count = count_of(r); i < count; i++) {
        float across = line_cover(r->x[i], r->spread_x[i]), along = line_cover(r->z[i], r->spread_z[i]);
        r->line[i] = across + sn_lane_positive(along - across);
    }
}

static inline void add_fade(const scan *restrict s, run *restrict r) {
    for (int i = 0, count = count_of(r); i < count; i++) {
        float x = (r->x[i] - s->center_x) * s->reaches_per_step, z = (r->z[i] - s->center_z) * s->reaches_per_step;
        r->fade[i] = (FADE_END - sqrtf(x * x + z * z)) * (1 / (FADE_END - FADE_START));
    }
    for (int i = 0, count = count_of(r); i < count; i++) {
        float faded = sn_lane_positive(1 - sn_lane_positive(r->fade[i]));
        r->fade[i] = faded * faded * (3 - 2 * faded);
        r->light[i] = 1;
    }
}

static inline void add_shadow(const scan *s, const sn_shadow *shadow, run *r) {
    double x = s->crossing.x, z = s->crossing.z, step = s->grid_step;
    for (int first = 0, last = SN_LANES - 1; first < r->count; first += SN_LANES, last += SN_LANES) {
        if (!sn_shadow_may_cross(shadow, x + r->x[first] * step, z + r->z[first] * step, x + r->x[last] * step,
                                 z + r->z[last] * step))
            continue;
        for (int i = first; i <= last; i++)
            r->light[i] =
                (float)(1 - SN_SHADOW_STRENGTH * sn_shadow_at(shadow, x + r->x[i] * step, z + r->z[i] * step));
    }
}

static inline float channel_of(const scan *s, const run *r, int i, int channel) {
    float lit = sn_lane_lerp(s->ground[channel], s->lines[channel], r->line[i]) * r->light[i];
    return sn_lane_lerp(lit, s->backdrop[channel], r->fade[i]);
}

SN_WIDE static void paint_run(const scan *restrict s, const sn_shadow *shadow, int first, int length,
                              sn_rgb *restrict out) {
    run r;
    r.count = length;
    int count = count_of(&r);
    bool is_sky =
        !(s->ray[1] + s->right[1] * (float)first > 0 || s->ray[1] + s->right[1] * (float)(first + count - 1) > 0);
    if (is_sky || !(s->eye_height > TINY)) {
        for (int i = 0; i < count; i++)
            out[i] = SN_RGB_BACKDROP;
        return;
    }
    meet_floor(s, first, &r);
    add_grid(&r);
    add_fade(s, &r);
    add_shadow(s, shadow, &r);
    for (int i = 0; i < count; i++) {
        sn_rgb rgb = sn_lane_rgb(channel_of(s, &r, i, 0), channel_of(s, &r, i, 1), channel_of(s, &r, i, 2));
        sn_rgb kept = 0U - (r.fade[i] + r.line[i] >= 0); /* a ray along the horizon may overflow to no number */
        out[i] = (rgb & kept) | (SN_RGB_BACKDROP & ~kept);
    }
}

void sn_floor_paint_row(const sn_floor *floor, const sn_shadow *shadow, const sn_view *view, int y, sn_rgb *row) {
    scan s = scan_of(floor, view, y, FLOOR, GRID_LINE);
    int whole = view->width / SN_LANES * SN_LANES;
    for (int x = 0; x < whole; x += LONGEST_RUN)
        paint_run(&s, shadow, x, SN_MIN(LONGEST_RUN, whole - x), row + x);
    if (whole == view->width) return;
    sn_rgb rest[SN_LANES];
    paint_run(&s, shadow, whole, SN_LANES, rest);
    memcpy(row + whole, rest, (size_t)(view->width - whole) * sizeof *rest);
}

sn_rgb sn_floor_mark(const sn_floor *floor, const sn_shadow *shadow, const sn_view *view, int x, int y, sn_vec3 color) {
    scan s = scan_of(floor, view, y, color, color);
    sn_rgb pixels[SN_LANES];
    paint_run(&s, shadow, x, SN_LANES, pixels);
    return pixels[0];
}
