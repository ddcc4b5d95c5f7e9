/* The shadow on a level floor: crisp and dark where things touch it, soft and pale where they are high above. */
#pragma once

#include "render/facet.h"

typedef struct sn_shadow {
    double left, back; /* the x and z of the map's corner */
    double cells_per_metre;
    const float *darkness;
} sn_shadow;

/* Covers a square of floor that stretches `reach` each way from `center`, whose y is the floor's height. */
sn_shadow sn_shadow_cast(sn_arena *arena, const sn_facets *facets, sn_vec3 to_light, sn_vec3 center, double reach);

/* From 0 in full light to 1. */
double sn_shadow_at(const sn_shadow *shadow, double x, double z);
