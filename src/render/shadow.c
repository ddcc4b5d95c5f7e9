#include "render/shadow.h"

#include "render/raster.h"

/* In cells. */
enum { LONGEST_REACH = 384, CRISP_BLUR = 1, SOFT_BLUR = 3, MARGIN = CRISP_BLUR + SOFT_BLUR + 2 };
static const double SOFT_HEIGHT = 38; /* what is higher casts only a soft shadow */
static const double EDGE_FADE = 24;

static const double SOFT_DARKNESS = 0.6;
static const float FAINTEST = 1e-4F; /* anything less is what rounding leaves of a blur */

typedef struct laid_facet {
    float corners[3][3]; /* x and z in cells from the origin of the casting, and the depth below the floor */
} laid_facet;

typedef struct casting {
    sn_vec3 origin; /* a corner of a cell, at the centre */
    double off[2];  /* from there to the centre itself */
    double reach;   /* these too are in cells */
    double low[2], high[2];
    SN_LIST(laid_facet) laid;
} casting;

bool sn_shadow_falls_on(const sn_shadow *shadow, const sn_facet *facet, double floor_height) {
    if (!facet->finish->is_scenery) return false;
    for (int corner = 0; corner < 3; corner++)
        if (fabs(facet->points[corner][1] - floor_height) * shadow->cells_per_metre > 1) return false;
    return true;
}

/* Puts the facets where the light lays them on the floor. */
static void lay_down(sn_arena *arena, const sn_shadow *shadow, const sn_facets *facets, sn_vec3 to_light, casting *c) {
    sn_vec3 slant = sn_v3_scale(to_light, -1 / to_light.y);
    SN_RESERVE(arena, c->laid, facets->count);
    for (const sn_facet *facet = facets->items; facet && facet < facets->items + facets->count; facet++) {
        if (sn_shadow_falls_on(shadow, facet, c->origin.y)) continue;
        laid_facet *laid = &c->laid.items[c->laid.count++];
        for (int corner = 0; corner < 3; corner++) {
            sn_vec3 point =
                sn_v3_scale(sn_v3_sub(sn_v3_load(facet->points[corner]), c->origin), shadow->cells_per_metre);
            double height = SN_MAX(point.y, 0);
            point = sn_v3(point.x + slant.x * height, point.z + slant.z * height, -height);
            sn_v3_store(laid->corners[corner], point);
            for (int axis = 0; axis < 2; axis++) {
                c->low[axis] = SN_MIN(point.at[axis], c->low[axis]);
                c->high[axis] = SN_MAX(point.at[axis], c->high[axis]);
            }
        }
    }
}

/* The lowest facet wins each sample. */
static sn_raster flatten(sn_arena *arena, const casting *c, const int first[2], const sn_shadow *shadow) {
    sn_raster raster = sn_raster_new(arena, shadow->columns, shadow->rows);
    sn_vec3 corner = sn_v3(first[0], first[1], 0);
    for (int i = 0; i < c->laid.count; i++) {
        sn_vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = sn_v3_sub(sn_v3_load(c->laid.items[i].corners[k]), corner);
        sn_raster_flat_triangle(&raster, corners, i);
    }
    return raster;
}

/* A box blur along rows, written out as columns, so that two calls blur both ways. */
static void blur_and_transpose(const float *from, float *to, int columns, int rows, int radius) {
    float share = 1.0F / (float)(2 * radius + 1);
    for (int y = 0; y < rows; y++) {
        const float *row = from + y * columns;
        float sum = 0;
        for (int x = -radius; x < columns; x++) {
            if (x + radius < columns) sum += row[x + radius];
            if (x >= 0) to[x * rows + y] = sum * share;
            if (x >= radius) sum -= row[x - radius];
        }
    }
}

static void blur(const sn_shadow *shadow, float *cells, float *spare, int radius) {
    blur_and_transpose(cells, spare, shadow->columns, shadow->rows, radius);
    blur_and_transpose(spare, cells, shadow->rows, shadow->columns, radius);
}

static float *darken(sn_arena *arena, const sn_shadow *shadow, const sn_raster *raster) {
    int cells = shadow->columns * shadow->rows;
    float *crisp = SN_ARRAY(arena, float, cells), *soft = SN_ARRAY(arena, float, cells);
    for (int i = 0; i < cells; i++) {
        const sn_samples *samples = &raster->pixels[i];
        if ((samples->id[0] & samples->id[1] & samples->id[2] & samples->id[3]) == SN_NONE) continue;
        for (int k = 0; k < SN_SAMPLES; k++) {
            if (samples->id[k] == SN_NONE) continue;
            double softness = sn_smoothstep(0, SOFT_HEIGHT, -samples->nearness[k]);
            crisp[i] += (float)((1 - softness) / SN_SAMPLES);
            soft[i] += (float)(softness * SOFT_DARKNESS / SN_SAMPLES);
        }
    }
    float *spare = SN_ARRAY_UNSET(arena, float, cells);
    blur(shadow, soft, spare, SOFT_BLUR);
    for (int i = 0; i < cells; i++)
        crisp[i] += soft[i];
    blur(shadow, crisp, spare, CRISP_BLUR);
    return crisp;
}

static void fade_towards_reach(const casting *c, const int first[2], const sn_shadow *shadow, float *cells) {
    for (int row = 0; row < shadow->rows; row++)
        for (int column = 0; column < shadow->columns; column++, cells++) {
            double across = fabs(first[0] + column + 0.5 - c->off[0]), down = fabs(first[1] + row + 0.5 - c->off[1]);
            double to_edge = c->reach - SN_MAX(across, down);
            *cells = *cells < FAINTEST ? 0 : (float)(SN_MIN(*cells, 1) * sn_clamp(to_edge * (1 / EDGE_FADE), 0, 1));
        }
}

sn_shadow sn_shadow_cast(sn_arena *arena, const sn_facets *facets, sn_vec3 to_light, sn_vec3 center, double reach,
                         double detail) {
    double cell = fmax(detail, reach / LONGEST_REACH);
    sn_shadow shadow = {INFINITY, INFINITY, -INFINITY, -INFINITY, .cells_per_metre = 1 / cell};
    sn_vec3 origin = sn_v3(round(center.x / cell) * cell, center.y, round(center.z / cell) * cell);
    casting c = {origin,
                 {(center.x - origin.x) / cell, (center.z - origin.z) / cell},
                 reach / cell,
                 {INFINITY, INFINITY},
                 {-INFINITY, -INFINITY}};
    lay_down(arena, &shadow, facets, to_light, &c);
    int first[2], count[2];
    for (int axis = 0; axis < 2; axis++) {
        double low = floor(fmax(c.low[axis] - MARGIN, -c.reach)), high = ceil(fmin(c.high[axis] + MARGIN, c.reach));
        if (!(low < high && isfinite(c.reach))) return shadow;
        first[axis] = (int)low;
        count[axis] = (int)(high - low);
    }
    shadow.columns = count[0];
    shadow.rows = count[1];
    shadow.left = origin.x + first[0] * cell;
    shadow.back = origin.z + first[1] * cell;
    shadow.right = shadow.left + shadow.columns * cell;
    shadow.front = shadow.back + shadow.rows * cell;
    sn_raster raster = flatten(arena, &c, first, &shadow);
    float *cells = darken(arena, &shadow, &raster);
    fade_towards_reach(&c, first, &shadow, cells);
    shadow.darkness = cells;
    return shadow;
}
