/* Seeded places inside a solid, for it to break around. */
#pragma once

#include "geom/cutting/solid.h"

typedef struct sn_impact {
    sn_vec3 place;
    double radius; /* at which pieces are twice as wide as at the place; 0 for no impact */
} sn_impact;

/* From 0 up to 1. */
double sn_scatter_random(uint64_t *state);

/* How many pieces a volume at the place gets, as a share of what it would get at the impact. */
double sn_impact_density(const sn_impact *impact, sn_vec3 place);

/* At most `count` different places, which keep their distance from each other. */
sn_solid_points sn_scatter(sn_arena *arena, const sn_solid *solid, int count, const sn_impact *impact, uint64_t *state);
