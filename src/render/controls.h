/* A figure's controls as wire shapes. */
#pragma once

#include "render/facet.h"
#include "render/figure.h"
#include "rig/puppet/troupe.h"

/* Leaves out those that a switch has turned off. `size` is about the figure's height, and sets how thick wires are. */
void sn_controls_add_facets(sn_arena *arena, const sn_troupe *troupe, const sn_figure *figure, double size,
                            sn_facets *out);
