/* What the renderer draws: triangles in the world, with Y up. */
#pragma once

#include "base/list.h"
#include "render/image.h"

typedef struct sn_finish {
    sn_vec3 color, emission; /* linear */
    double gloss;            /* 0 is matt, 1 polished */
    const sn_image *texture; /* multiplies the colour; may be NULL */
    bool is_scenery;         /* it may lie on or reach under the floor by design */
} sn_finish;

typedef struct sn_facet {
    float points[3][3];
    float normals[3][3]; /* zero for a flat facet */
    float uvs[3][2];
    const sn_finish *finish;
} sn_facet;

typedef SN_LIST(sn_facet) sn_facets;

static inline sn_facet sn_flat_facet(sn_vec3 a, sn_vec3 b, sn_vec3 c, const sn_finish *finish) {
    sn_facet facet = {.finish = finish};
    sn_v3_store(facet.points[0], a);
    sn_v3_store(facet.points[1], b);
    sn_v3_store(facet.points[2], c);
    return facet;
}

/* A thin square tube. */
static inline void sn_add_wire(sn_arena *arena, sn_vec3 from, sn_vec3 to, double radius, const sn_finish *finish,
                               sn_facets *out) {
    sn_vec3 along = sn_v3_direction(from, to), spoke = sn_v3_scale(sn_v3_perpendicular(along), radius);
    for (int side = 0; side < 4; side++) {
        sn_vec3 next = sn_v3_cross(along, spoke), far = sn_v3_add(to, next), near = sn_v3_add(from, spoke);
        SN_PUSH(arena, *out, sn_flat_facet(near, sn_v3_add(from, next), far, finish));
        SN_PUSH(arena, *out, sn_flat_facet(near, far, sn_v3_add(to, spoke), finish));
        spoke = next;
    }
}

static inline void sn_facet_corners(const sn_facet *facet, sn_vec3 corners[3]) {
    for (int corner = 0; corner < 3; corner++)
        corners[corner] = sn_v3_load(facet->points[corner]);
}

/* The renderer takes a screen's gamma as 2, which costs only a product one way and a square root the other. */
static inline sn_vec3 sn_color_to_linear(sn_vec3 color) {
    return sn_v3_mul(color, color);
}

static inline sn_vec3 sn_color_to_screen(sn_vec3 linear) {
    sn_vec3 color;
    for (int channel = 0; channel < 3; channel++) {
        double value = linear.at[channel];
        color.at[channel] = value >= 1 ? 1 : value > 0 ? sqrt(value) : 0;
    }
    return color;
}
