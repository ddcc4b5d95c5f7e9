#include "render/stage.h"

#include "render/palette.h"
#include "render/raster.h"
#include "render/shading.h"
#include "render/shadow.h"

#include <assert.h>
#include <stdlib.h>

/* Screen colours. */
static const sn_vec3 FLOOR = {{0.345, 0.373, 0.427}};
static const sn_vec3 GRID_LINE = {{0.47, 0.50, 0.56}}, SUNKEN = {{0.85, 0.16, 0.2}};

static const double SHADOW_STRENGTH = 0.58;
static const double FADE_START = 0.25, FADE_END = 2.4; /* in reaches */
static const double LEAST_LINE_GAP = 4;                /* pixels; lines fade as they near it, or they would shimmer */
static const double SUNKEN_TINT = 0.6, DIMMING = 0.55;

typedef struct frame {
    const sn_stage *stage;
    const sn_view *view;
    sn_lights lights;
    sn_shadow shadow;
    sn_vec3 backdrop;
    int first_solid, first_overlay; /* the ids of the marks start at 0 */
} frame;

/* How much of a pixel the nearest grid line covers. `spread` is the pixel's width on the floor, in grid steps. */
static double line_cover(double steps, double spread) {
    double distance = fabs(steps - floor(steps + 0.5));
    if (distance >= spread) return 0;
    return (1 - distance / spread) * (1 - sn_clamp(spread * LEAST_LINE_GAP, 0, 1));
}

static double grid_cover(const frame *f, sn_vec3 point, sn_vec3 ray, double depth) {
    const sn_view *view = f->view;
    double per_step = 1 / f->stage->grid_step, pixel = depth / view->focal_length * per_step;
    sn_vec3 down = sn_v3_add_scaled(view->up, ray, -view->up.y / ray.y);
    double along_x = line_cover(point.x * per_step, pixel * (fabs(view->right.x) + fabs(down.x)));
    double along_z = line_cover(point.z * per_step, pixel * (fabs(view->right.z) + fabs(down.z)));
    return SN_MAX(along_x, along_z);
}

/* `mark` may be NULL. */
static sn_vec3 shade_floor(const frame *f, sn_vec3 ray, const sn_facet *mark) {
    const sn_stage *stage = f->stage;
    double depth = (stage->center.y - f->view->eye.y) / ray.y;
    if (!(depth > 0)) return f->backdrop;
    sn_vec3 point = sn_v3_add_scaled(f->view->eye, ray, depth);
    double reaches = sn_v3_distance(point, stage->center) / stage->reach;
    if (!(reaches < FADE_END)) return f->backdrop;

    sn_vec3 color =
        mark ? sn_color_to_screen(mark->finish->color) : sn_v3_lerp(FLOOR, GRID_LINE, grid_cover(f, point, ray, depth));
    color = sn_v3_scale(color, 1 - SHADOW_STRENGTH * sn_shadow_at(&f->shadow, point.x, point.z));
    return sn_v3_lerp(color, f->backdrop, sn_smoothstep(FADE_START, FADE_END, reaches));
}

static sn_vec3 shade_solid(const frame *f, sn_vec3 ray, const sn_facet *facet) {
    sn_shaded shaded = sn_shade_facet(facet, &f->lights, f->view->eye, ray);
    double sunk = f->stage->center.y - shaded.point.y;
    if (!(sunk > 0)) return shaded.color;
    double pixel = sn_view_local(f->view, shaded.point).z / f->view->focal_length;
    return sn_v3_lerp(shaded.color, SUNKEN, SUNKEN_TINT * (sunk < fabs(pixel) ? sunk / fabs(pixel) : 1));
}

static sn_vec3 shade(const frame *f, sn_vec3 ray, int id) {
    const sn_stage *stage = f->stage;
    if (id < f->first_solid) return shade_floor(f, ray, id == SN_NONE ? NULL : &stage->marks.items[id]);
    if (id >= f->first_overlay) return shade_solid(f, ray, &stage->overlay.items[id - f->first_overlay]);
    sn_vec3 color = shade_solid(f, ray, &stage->solids.items[id - f->first_solid]);
    return stage->overlay.count ? sn_v3_lerp(color, f->backdrop, DIMMING) : color;
}

static sn_vec3 shade_pixel(const frame *f, sn_vec3 ray, const sn_sample samples[SN_SAMPLES]) {
    sn_vec3 color = shade(f, ray, samples[0].id), sum = color;
    for (int i = 1; i < SN_SAMPLES; i++) {
        if (samples[i].id != samples[i - 1].id) color = shade(f, ray, samples[i].id);
        sum = sn_v3_add(sum, color);
    }
    return sn_v3_scale(sum, 1.0 / SN_SAMPLES);
}

static void draw_layer(const sn_raster *raster, const sn_view *view, const sn_facets *facets, int first_id) {
    if (first_id > 0 && facets->count > 0) sn_raster_next_layer(raster);
    for (int i = 0; i < facets->count; i++) {
        sn_vec3 corners[3];
        sn_facet_corners(&facets->items[i], corners);
        sn_raster_triangle(raster, view, corners, first_id + i);
    }
}

typedef struct placed_ghost {
    const sn_ghost *ghost;
    double depth;
} placed_ghost;

static int furthest_first(const void *a, const void *b) {
    const placed_ghost *first = a, *second = b;
    if (first->depth != second->depth) return first->depth < second->depth ? 1 : -1;
    return (first->ghost > second->ghost) - (first->ghost < second->ghost);
}

static void blend_ghost(sn_arena *arena, const frame *f, const sn_ghost *ghost, const sn_raster *scene,
                        const sn_image *image) {
    sn_raster raster = sn_raster_new(arena, scene->width, scene->height);
    draw_layer(&raster, f->view, &ghost->facets, 0);
    for (int y = 0; y < raster.height; y++) {
        for (int x = 0; x < raster.width; x++) {
            const sn_sample *own = sn_raster_pixel(&raster, x, y), *behind = sn_raster_pixel(scene, x, y);
            int cover = 0, id = SN_NONE;
            for (int i = 0; i < SN_SAMPLES; i++) {
                if (own[i].id == SN_NONE || (behind[i].id >= f->first_solid && behind[i].nearness > own[i].nearness))
                    continue;
                id = own[i].id;
                cover++;
            }
            if (cover == 0) continue;
            sn_vec3 color = shade_solid(f, sn_view_ray(f->view, x + 0.5, y + 0.5), &ghost->facets.items[id]);
            uint8_t *pixel = sn_image_pixel(image, x, y);
            sn_pixel_store(pixel, sn_v3_lerp(sn_pixel_load(pixel), color, ghost->opacity * cover / SN_SAMPLES));
        }
    }
}

static void blend_ghosts(sn_arena *arena, const frame *f, const sn_raster *scene, const sn_image *image) {
    int count = f->stage->ghosts.count;
    placed_ghost *placed = SN_ARRAY(arena, placed_ghost, count);
    for (int i = 0; i < count; i++) {
        const sn_facets *facets = &f->stage->ghosts.items[i].facets;
        double sum = 0;
        for (int k = 0; k < facets->count; k++)
            sum += sn_view_local(f->view, sn_v3_load(facets->items[k].points[0])).z;
        placed[i] = (placed_ghost){&f->stage->ghosts.items[i], isfinite(sum) ? sum / SN_MAX(facets->count, 1) : 0};
    }
    qsort(placed, (size_t)count, sizeof *placed, furthest_first);
    for (int i = 0; i < count; i++) {
        sn_arena *scratch = sn_arena_child(arena);
        blend_ghost(scratch, f, placed[i].ghost, scene, image);
        sn_arena_free(scratch);
    }
}

void sn_stage_render(sn_arena *arena, const sn_stage *stage, const sn_view *view, const sn_image *image) {
    assert(image->width == view->width && image->height == view->height);
    sn_arena *scratch = sn_arena_child(arena);
    frame f = {.stage = stage, .view = view, .lights = sn_lights_for(view), .first_solid = stage->marks.count};
    f.backdrop = sn_rgb_to_color(SN_RGB_BACKDROP);
    f.first_overlay = f.first_solid + stage->solids.count;
    f.shadow = sn_shadow_cast(scratch, &stage->solids, f.lights.key, stage->center, stage->reach);

    sn_raster raster = sn_raster_new(scratch, view->width, view->height);
    draw_layer(&raster, view, &stage->marks, 0);
    draw_layer(&raster, view, &stage->solids, f.first_solid);
    draw_layer(&raster, view, &stage->overlay, f.first_overlay);

    sn_vec3 step = sn_v3_scale(view->right, 1 / view->focal_length);
    for (int y = 0; y < view->height; y++) {
        sn_vec3 ray = sn_view_ray(view, 0.5, y + 0.5);
        for (int x = 0; x < view->width; x++, ray = sn_v3_add(ray, step))
            sn_pixel_store(sn_image_pixel(image, x, y), shade_pixel(&f, ray, sn_raster_pixel(&raster, x, y)));
    }
    blend_ghosts(scratch, &f, &raster, image);
    sn_arena_free(scratch);
}
