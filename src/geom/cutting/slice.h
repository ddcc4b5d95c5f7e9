/* Cuts a closed solid along a plane, flat or rough. */
#pragma once

#include "geom/cutting/solid.h"

typedef struct sn_blade {
    sn_vec3 place, normal;
    double roughness; /* the farthest that it strays from the plane */
    double swell;     /* the width of one bump */
    double phase;     /* chooses its noise */
    int number;       /* marks the faces that a rough blade leaves */
} sn_blade;

/* Adds the separate bodies on both sides. Points within `tolerance` of the blade count as in it. */
void sn_slice(sn_arena *arena, const sn_solid *solid, const sn_blade *blade, double tolerance, sn_solids *pieces);

/* Of the blade's surface, over the place. */
sn_vec3 sn_blade_normal(const sn_blade *blade, sn_vec3 place);

/* Through the middle of the solid, and roughly across its length. Sets the place and the normal. */
void sn_blade_aim(sn_blade *blade, const sn_solid *solid, uint64_t *state);
