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

/* Where the rays of some neighbouring pixels meet the floor. */
typedef struct run {
    float x[SN_LANES], z[SN_LANES], line[SN_LANES], fade[SN_LANES], light[SN_LANES];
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

static inline void meet_floor(const scan *restrict s, int first, run *restrict r) {
    for (int i = 0; i < SN_LANES; i++) {
        float column = (float)(first + i);
        float per_fall = 1 / (sn_lane_positive(s->ray[1] + s->right[1] * column) + TINY * TINY);
        float slant_x = (s->ray[0] + s->right[0] * column) * per_fall;
        float slant_z = (s->ray[2] + s->right[2] * column) * per_fall;
        float depth = s->eye_height * per_fall;
        float x = s->eye_x + slant_x * s->eye_height, z = s->eye_z + slant_z * s->eye_height;
        float across = line_cover(x, depth * spread_along(s, 0, slant_x));
        float along = line_cover(z, depth * spread_along(s, 2, slant_z));
        float out_x = (x - s->center_x) * s->reaches_per_step, out_z = (z - s->center_z) * s->reaches_per_step;
        float left = (FADE_END - sqrtf(out_x * out_x + out_z * out_z)) * (1 / (FADE_END - FADE_START));
        float faded = sn_lane_positive(1 - sn_lane_positive(left));
        r->x[i] = x;
        r->z[i] = z;
        r->line[i] = across + sn_lane_positive(along - across);
        r->fade[i] = faded * faded * (3 - 2 * faded);
        r->light[i] = 1;
    }
}

static inline void add_shadow(const scan *s, const sn_shadow *shadow, run *r) {
    double x = s->crossing.x, z = s->crossing.z, step = s->grid_step;
    if (!sn_shadow_may_cross(shadow, x + r->x[0] * step, z + r->z[0] * step, x + r->x[SN_LANES - 1] * step,
                             z + r->z[SN_LANES - 1] * step))
        return;
    for (int i = 0; i < SN_LANES; i++)
        r->light[i] = (float)(1 - SN_SHADOW_STRENGTH * sn_shadow_at(shadow, x + r->x[i] * step, z + r->z[i] * step));
}

static inline float channel_of(const scan *s, const run *r, int i, int channel) {
    float lit = sn_lane_lerp(s->ground[channel], s->lines[channel], r->line[i]) * r->light[i];
    return sn_lane_lerp(lit, s->backdrop[channel], r->fade[i]);
}

SN_WIDE static void paint_run(const scan *restrict s, const sn_shadow *shadow, int first, sn_rgb *restrict out) {
    bool is_sky =
        !(s->ray[1] + s->right[1] * (float)first > 0 || s->ray[1] + s->right[1] * (float)(first + SN_LANES - 1) > 0);
    if (is_sky || !(s->eye_height > TINY)) {
        for (int i = 0; i < SN_LANES; i++)
            out[i] = SN_RGB_BACKDROP;
        return;
    }
    run r;
    meet_floor(s, first, &r);
    add_shadow(s, shadow, &r);
    for (int i = 0; i < SN_LANES; i++) {
        sn_rgb rgb = sn_lane_rgb(channel_of(s, &r, i, 0), channel_of(s, &r, i, 1), channel_of(s, &r, i, 2));
        sn_rgb kept = 0U - (r.fade[i] + r.line[i] >= 0); /* a ray along the horizon may overflow to no number */
        out[i] = (rgb & kept) | (SN_RGB_BACKDROP & ~kept);
    }
}

void sn_floor_paint_row(const sn_floor *floor, const sn_shadow *shadow, const sn_view *view, int y, sn_rgb *row) {
    scan s = scan_of(floor, view, y, FLOOR, GRID_LINE);
    int x = 0;
    for (; x + SN_LANES <= view->width; x += SN_LANES)
        paint_run(&s, shadow, x, row + x);
    sn_rgb rest[SN_LANES];
    paint_run(&s, shadow, x, rest);
    memcpy(row + x, rest, (size_t)(view->width - x) * sizeof *rest);
}

sn_rgb sn_floor_mark(const sn_floor *floor, const sn_shadow *shadow, const sn_view *view, int x, int y, sn_vec3 color) {
    scan s = scan_of(floor, view, y, color, color);
    sn_rgb pixels[SN_LANES];
    paint_run(&s, shadow, x, pixels);
    return pixels[0];
}
