/* A figure's controls as wire shapes. */
#pragma once

#include "render/facet.h"
#include "render/figure.h"
#include "rig/puppet/troupe.h"

typedef SN_LIST(sn_vec3) sn_line_ends; /* two for each line */

/* The shape of one of the rig's nodes, in the space of the scene's node that stands for it. */
sn_line_ends sn_control_lines(sn_arena *arena, const sn_puppet *puppet, int control);

/* For each of the rig's nodes, whether a switch has turned it off in the figure's present pose. */
bool *sn_controls_switched_off(sn_arena *arena, const sn_puppet *puppet, const sn_figure *figure);

/* Leaves out those that a switch has turned off. `size` is about the figure's height, and sets how thick wires are. */
void sn_controls_add_facets(sn_arena *arena, const sn_troupe *troupe, const sn_figure *figure, double size,
                            sn_facets *out);
