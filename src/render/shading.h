/* Studio lighting: a warm key, a cool fill, a rim, and light from the sky. Both sides of a facet are lit alike. */
#pragma once

#include "render/shadow.h"
#include "render/view.h"

/* Unit directions towards each light. The key is always well above the horizon. */
typedef struct sn_lights {
    sn_vec3 key, fill, rim;
} sn_lights;

/* Placed around what the view looks at. */
sn_lights sn_lights_for(const sn_view *view);

/* Lights pixels in batches. It borrows the view and the shadow. */
typedef struct sn_shader sn_shader;

sn_shader *sn_shader_new(sn_arena *arena, const sn_view *view, sn_lights lights, const sn_shadow *shadow,
                         double floor_height);

/* The part of a facet that one pixel shows. */
typedef struct sn_fragment {
    const sn_facet *facet;
    int id; /* any number that tends to differ between facets */
    int x, y;
    sn_rgb *pixel;
    float share;   /* of the pixel's new colour */
    float dimming; /* how far it fades into the backdrop */
} sn_fragment;

/* Fragments reach their pixels in the order given, at the latest when the shader is flushed. */
void sn_shader_add(sn_shader *shader, const sn_fragment *fragment);
void sn_shader_flush(sn_shader *shader);
