/* Studio lighting that follows the camera: a warm key, a cool fill, a rim, and light from the sky. */
#pragma once

#include "render/facet.h"
#include "render/view.h"

/* Unit directions towards each light. The key is always well above the horizon. */
typedef struct sn_lights {
    sn_vec3 key, fill, rim;
} sn_lights;

sn_lights sn_lights_for(const sn_view *view);

typedef struct sn_shaded {
    sn_vec3 color; /* for the screen */
    sn_vec3 point;
} sn_shaded;

/* The place on a facet that a ray from the eye meets, or passes closest to. Both of its sides are lit alike. */
sn_shaded sn_shade_facet(const sn_facet *facet, const sn_lights *lights, sn_vec3 eye, sn_vec3 ray);
