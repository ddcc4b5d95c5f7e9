/* Where a take's footstep events put the feet down. */
#pragma once

#include "render/facet.h"
#include "render/figure.h"

typedef struct sn_footprint {
    sn_ticks time;
    int side;          /* an sn_side, or SN_NONE */
    sn_vec3 heel, toe; /* the two ends, at one height */
} sn_footprint;

typedef SN_LIST(sn_footprint) sn_footprints;

bool sn_event_is_footstep(const sn_event *event);

/* The side (sn_side) that an event's name or else its joint stands for, or SN_NONE. */
int sn_event_side(const sn_event *event, const sn_figure *figure);

/* Those up to `stop`, in time order. `size` is about the figure's height. Changes its pose. */
sn_footprints sn_footprints_of(sn_arena *arena, sn_figure *figure, sn_ticks stop, double size);

/* Adds the shape of a shoe's sole, at the floor's height. */
void sn_footprint_add_facets(sn_arena *arena, const sn_footprint *print, double floor_height, sn_facets *out);
