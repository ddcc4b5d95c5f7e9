/* The shadow on a level floor: crisp and dark where things touch it, soft and pale where they are high above. */
#pragma once

#include "render/facet.h"

#define SN_SHADOW_STRENGTH 0.58 /* the share of a screen colour that the darkest shadow takes */

/* A map of the part of the floor that has any. Its cells are fixed in the world, so edges do not crawl. */
typedef struct sn_shadow {
    double left, back, right, front; /* the map's least and greatest x and z */
    double cells_per_metre;
    int columns, rows;
    const float *darkness;
} sn_shadow;

/* It ends `reach` each way from `center`, whose y is the floor's height. `detail` is the width of a cell, unless the
 * reach would take too many. */
sn_shadow sn_shadow_cast(sn_arena *arena, const sn_facets *facets, sn_vec3 to_light, sn_vec3 center, double reach,
                         double detail);

/* From 0 in full light to 1. */
static inline double sn_shadow_at(const sn_shadow *shadow, double x, double z) {
    double across = (x - shadow->left) * shadow->cells_per_metre - 0.5;
    double down = (z - shadow->back) * shadow->cells_per_metre - 0.5;
    if (!(across > 0 && down > 0 && across < shadow->columns - 1 && down < shadow->rows - 1)) return 0;
    int column = (int)across, row = (int)down;
    const float *cell = shadow->darkness + row * shadow->columns + column, *below = cell + shadow->columns;
    if (cell[0] + cell[1] + below[0] + below[1] == 0) return 0;
    return sn_lerp(sn_lerp(cell[0], cell[1], across - column), sn_lerp(below[0], below[1], across - column),
                   down - row);
}

/* Whether the facet is part of a set's own ground, which takes the shadow and casts none. */
bool sn_shadow_falls_on(const sn_shadow *shadow, const sn_facet *facet, double floor_height);

/* False only if the line between two places on the floor is in full light. */
static inline bool sn_shadow_may_cross(const sn_shadow *shadow, double x0, double z0, double x1, double z1) {
    return (x0 > shadow->left || x1 > shadow->left) && (x0 < shadow->right || x1 < shadow->right) &&
           (z0 > shadow->back || z1 > shadow->back) && (z0 < shadow->front || z1 < shadow->front);
}
