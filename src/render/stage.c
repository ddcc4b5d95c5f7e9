#include "render/stage.h"

#include "base/sort.h"
#include "render/raster.h"
#include "render/shading.h"

#include <assert.h>

enum { BAND = 32 }; /* rows drawn at a time, so that their samples stay in the processor's cache */

static const float DIMMING = 0.55F;

typedef struct projected {
    sn_vec3 corners[3];
    int id;
} projected;

typedef struct band {
    sn_int_list triangles;
    int left, right; /* the columns that they touch, without the last */
} band;

/* Facets that hide each other, sorted into the bands that they touch. */
typedef struct layer {
    const sn_facets *facets;
    SN_LIST(projected) triangles;
    band *bands;
    double opacity, depth; /* of a ghost */
    int place;
} layer;

typedef struct frame {
    const sn_stage *stage;
    const sn_view *view;
    const sn_image *image;
    sn_shadow shadow;
    sn_shader *shader;
} frame;

static int held_index(double value, int most) {
    return value > 0 ? (value < most ? (int)value : most) : 0;
}

static void sort_into_bands(sn_arena *arena, const sn_view *view, layer *l, const projected *triangle) {
    const sn_vec3 *c = triangle->corners;
    int left = held_index(SN_MIN(SN_MIN(c[0].x, c[1].x), c[2].x), view->width);
    int right = held_index(SN_MAX(SN_MAX(c[0].x, c[1].x), c[2].x) + 1, view->width);
    int top = held_index(SN_MIN(SN_MIN(c[0].y, c[1].y), c[2].y), view->height);
    int bottom = held_index(SN_MAX(SN_MAX(c[0].y, c[1].y), c[2].y) + 1, view->height);
    if (left >= right || top >= bottom) return;
    for (band *b = l->bands + top / BAND; b <= l->bands + (bottom - 1) / BAND; b++) {
        b->left = b->triangles.count ? SN_MIN(b->left, left) : left;
        b->right = SN_MAX(b->right, right);
        SN_PUSH(arena, b->triangles, l->triangles.count);
    }
    SN_PUSH(arena, l->triangles, *triangle);
}

static layer layer_of(sn_arena *arena, const sn_view *view, const sn_facets *facets) {
    layer l = {facets, .bands = SN_ARRAY(arena, band, view->height / BAND + 1), .opacity = 1};
    SN_RESERVE(arena, l.triangles, facets->count);
    for (int i = 0; i < facets->count; i++) {
        sn_vec3 corners[3], seen[4];
        sn_facet_corners(&facets->items[i], corners);
        int count = sn_view_clip(view, corners, seen);
        for (int k = 2; k < count; k++)
            sort_into_bands(arena, view, &l, &(projected){{seen[0], seen[k - 1], seen[k]}, i});
    }
    return l;
}

static int furthest_first(const void *a, const void *b) {
    const layer *first = a, *second = b;
    if (first->depth != second->depth) return first->depth < second->depth ? 1 : -1;
    return first->place - second->place;
}

static layer *ghost_layers(sn_arena *arena, const sn_stage *stage, const sn_view *view) {
    layer *layers = SN_ARRAY(arena, layer, stage->ghosts.count);
    for (int i = 0; i < stage->ghosts.count; i++) {
        const sn_facets *facets = &stage->ghosts.items[i].facets;
        double sum = 0;
        for (int k = 0; k < facets->count; k++)
            sum += sn_view_local(view, sn_v3_load(facets->items[k].points[0])).z;
        layers[i] = layer_of(arena, view, facets);
        layers[i].opacity = sn_clamp(stage->ghosts.items[i].opacity, 0, 1);
        layers[i].depth = isfinite(sum) ? sum / SN_MAX(facets->count, 1) : 0;
        layers[i].place = i;
    }
    sn_sort(layers, (size_t)stage->ghosts.count, sizeof *layers, furthest_first);
    return layers;
}

static void rasterize(const frame *f, const layer *l, int top, sn_raster *raster) {
    const band *b = &l->bands[top / BAND];
    sn_raster_move(raster, (sn_rect){b->left, top, b->right - b->left, SN_MIN(BAND, f->view->height - top)});
    for (int i = 0; i < b->triangles.count; i++) {
        const projected *triangle = &l->triangles.items[b->triangles.items[i]];
        sn_raster_flat_triangle(raster, triangle->corners, triangle->id);
    }
}

static void blend_marks(const frame *f, const sn_raster *raster) {
    for (int y = raster->top; y < raster->top + raster->height; y++)
        for (int x = raster->left; x < raster->left + raster->width; x++) {
            int id, cover = sn_raster_cover(sn_raster_pixel(raster, x, y), &id);
            if (cover == 0) continue;
            sn_vec3 color = sn_color_to_screen(f->stage->marks.items[id].finish->color);
            sn_rgb *pixel = sn_image_pixel(f->image, x, y);
            *pixel = sn_rgb_mix(*pixel, sn_floor_mark(&f->stage->floor, &f->shadow, f->view, x, y, color),
                                (float)cover / SN_SAMPLES);
        }
}

/* Each facet is shaded once, and mixed with what the samples before it have left. */
static void blend_edge(const frame *f, const layer *l, const sn_samples *samples, sn_fragment fragment) {
    int settled = SN_SAMPLES - sn_raster_cover(samples, &fragment.id);
    unsigned done = 0;
    for (int i = 0; i < SN_SAMPLES; i++) {
        fragment.id = samples->id[i];
        if (fragment.id == SN_NONE || done >> i & 1) continue;
        int count = 0;
        for (int k = i; k < SN_SAMPLES; k++) {
            count += samples->id[k] == fragment.id;
            done |= (unsigned)(samples->id[k] == fragment.id) << k;
        }
        settled += count;
        fragment.facet = &l->facets->items[fragment.id];
        fragment.share = (float)count / (float)settled;
        sn_shader_add(f->shader, &fragment);
    }
}

static void blend_solids(const frame *f, const layer *l, const sn_raster *raster, float dimming) {
    for (int y = raster->top; y < raster->top + raster->height; y++) {
        const sn_samples *samples = sn_raster_pixel(raster, raster->left, y);
        for (int x = raster->left; x < raster->left + raster->width; x++, samples++) {
            int id = samples->id[0];
            bool is_whole = !((id ^ samples->id[1]) | (id ^ samples->id[2]) | (id ^ samples->id[3]));
            if (is_whole && id == SN_NONE) continue;
            sn_fragment fragment = {NULL, id, x, y, sn_image_pixel(f->image, x, y), 1, dimming};
            if (!is_whole) {
                blend_edge(f, l, samples, fragment);
                continue;
            }
            fragment.facet = &l->facets->items[id];
            sn_shader_add(f->shader, &fragment);
        }
    }
}

static void blend_ghost(const frame *f, const layer *l, const sn_raster *raster, const sn_raster *solids) {
    for (int y = raster->top; y < raster->top + raster->height; y++)
        for (int x = raster->left; x < raster->left + raster->width; x++) {
            sn_samples *own = sn_raster_pixel(raster, x, y);
            if (x >= solids->left && x < solids->left + solids->width)
                sn_samples_hide_behind(own, sn_raster_pixel(solids, x, y));
            int id, cover = sn_raster_cover(own, &id);
            if (cover > 0)
                sn_shader_add(f->shader, &(sn_fragment){&l->facets->items[id], id, x, y, sn_image_pixel(f->image, x, y),
                                                        (float)(l->opacity * cover / SN_SAMPLES)});
        }
}

void sn_stage_render(sn_arena *arena, const sn_stage *stage, const sn_view *view, const sn_image *image) {
    assert(image->width == view->width && image->height == view->height);
    sn_arena *scratch = sn_arena_child(arena);
    const sn_floor *floor = &stage->floor;
    sn_lights lights = sn_lights_for(stage->lit_for ? stage->lit_for : view);
    frame f = {stage, view, image,
               sn_shadow_cast(scratch, &stage->solids, lights.key, floor->center, floor->reach, stage->shadow_detail)};
    f.shader = sn_shader_new(scratch, view, lights, &f.shadow, floor->center.y);
    layer marks = layer_of(scratch, view, &stage->marks), solids = layer_of(scratch, view, &stage->solids);
    layer overlay = layer_of(scratch, view, &stage->overlay), *ghosts = ghost_layers(scratch, stage, view);
    sn_raster solid = sn_raster_with_room(scratch, view->width, BAND);
    sn_raster other = sn_raster_with_room(scratch, view->width, BAND);
    for (int top = 0; top < view->height; top += BAND) {
        for (int y = top; y < SN_MIN(top + BAND, view->height); y++)
            sn_floor_paint_row(floor, &f.shadow, view, y, sn_image_pixel(image, 0, y));
        rasterize(&f, &marks, top, &other);
        blend_marks(&f, &other);
        rasterize(&f, &solids, top, &solid);
        blend_solids(&f, &solids, &solid, stage->overlay.count ? DIMMING : 0);
        for (int i = 0; i < stage->ghosts.count; i++) {
            rasterize(&f, &ghosts[i], top, &other);
            blend_ghost(&f, &ghosts[i], &other, &solid);
        }
        rasterize(&f, &overlay, top, &other);
        blend_solids(&f, &overlay, &other, 0);
    }
    sn_shader_flush(f.shader);
    sn_arena_free(scratch);
}
