#include "render/shadow.h"

#include "render/raster.h"

enum { SIDE = 256, CELLS = SIDE * SIDE, CRISP_BLUR = 1, SOFT_BLUR = 3 };

static const double SOFT_HEIGHT = 0.3; /* of the reach: what is higher casts only a soft shadow */
static const double SOFT_DARKNESS = 0.6;
static const double EDGE_FADE = 24; /* cells */

/* Draws the facets as the light lays them on the floor. The lowest one wins each sample. */
static sn_raster flatten(sn_arena *arena, const sn_shadow *shadow, const sn_facets *facets, sn_vec3 to_light,
                         double floor_height) {
    sn_raster raster = sn_raster_new(arena, SIDE, SIDE);
    for (int i = 0; i < facets->count; i++) {
        sn_vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            sn_vec3 point = sn_v3_load(facets->items[i].points[corner]);
            double height = SN_MAX(point.y - floor_height, 0);
            point = sn_v3_add_scaled(point, to_light, -height / to_light.y);
            corners[corner] = sn_v3((point.x - shadow->left) * shadow->cells_per_metre,
                                    (point.z - shadow->back) * shadow->cells_per_metre, -height);
        }
        sn_raster_flat_triangle(&raster, corners, i);
    }
    return raster;
}

/* A box blur along rows, written out as columns, so that two calls blur both ways. */
static void blur_and_transpose(const float *from, float *to, int radius) {
    float share = 1.0F / (float)(2 * radius + 1);
    for (int y = 0; y < SIDE; y++) {
        const float *row = from + y * SIDE;
        float sum = 0;
        for (int x = -radius; x < SIDE; x++) {
            if (x + radius < SIDE) sum += row[x + radius];
            if (x >= 0) to[x * SIDE + y] = sum * share;
            if (x >= radius) sum -= row[x - radius];
        }
    }
}

static void blur(float *cells, float *spare, int radius) {
    blur_and_transpose(cells, spare, radius);
    blur_and_transpose(spare, cells, radius);
}

sn_shadow sn_shadow_cast(sn_arena *arena, const sn_facets *facets, sn_vec3 to_light, sn_vec3 center, double reach) {
    sn_shadow shadow = {.left = center.x - reach, .back = center.z - reach, .cells_per_metre = SIDE / (2 * reach)};
    sn_raster raster = flatten(arena, &shadow, facets, to_light, center.y);
    float *crisp = SN_ARRAY(arena, float, CELLS), *soft = SN_ARRAY(arena, float, CELLS);
    for (int i = 0; i < CELLS * SN_SAMPLES; i++) {
        if (raster.samples[i].id == SN_NONE) continue;
        double softness = sn_smoothstep(0, SOFT_HEIGHT * reach, -raster.samples[i].nearness);
        crisp[i / SN_SAMPLES] += (float)((1 - softness) / SN_SAMPLES);
        soft[i / SN_SAMPLES] += (float)(softness * SOFT_DARKNESS / SN_SAMPLES);
    }
    float *spare = SN_ARRAY_UNSET(arena, float, CELLS);
    blur(soft, spare, SOFT_BLUR);
    for (int i = 0; i < CELLS; i++)
        crisp[i] += soft[i];
    blur(crisp, spare, CRISP_BLUR);
    shadow.darkness = crisp;
    return shadow;
}

double sn_shadow_at(const sn_shadow *shadow, double x, double z) {
    double across = (x - shadow->left) * shadow->cells_per_metre - 0.5;
    double down = (z - shadow->back) * shadow->cells_per_metre - 0.5;
    if (!(across > 0 && down > 0 && across < SIDE - 1 && down < SIDE - 1)) return 0;
    int column = (int)across, row = (int)down;
    const float *cell = shadow->darkness + row * SIDE + column;
    double darkness = sn_lerp(sn_lerp(cell[0], cell[1], across - column),
                              sn_lerp(cell[SIDE], cell[SIDE + 1], across - column), down - row);
    double to_edge = SN_MIN(SN_MIN(across, down), SIDE - 1 - SN_MAX(across, down));
    return sn_clamp(darkness, 0, 1) * SN_MIN(to_edge / EDGE_FADE, 1);
}
