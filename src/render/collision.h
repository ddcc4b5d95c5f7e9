/* A figure's collision shapes, as tinted glass with wire edges. */
#pragma once

#include "render/stage.h"
#include "render/surfaces.h"

typedef struct sn_drawn_shape {
    sn_surface surface;
    sn_int_list creases; /* 3 * triangle + corner, for each edge that starts there and is no mere diagonal */
    const sn_finish *wire;
} sn_drawn_shape;

typedef SN_LIST(sn_drawn_shape) sn_drawn_shapes;

sn_drawn_shapes sn_drawn_shapes_of(sn_arena *arena, const sn_figure *figure);

/* A shape is drawn even if its node is hidden, as hand-made ones often are, unless the take has switched it off. */
static inline bool sn_drawn_shape_is_present(const sn_drawn_shape *shape, const sn_figure *figure) {
    return !figure->is_absent[shape->surface.node];
}

/* `size` is about the figure's. With no mesh to show through them, they are drawn `solid`. */
void sn_drawn_shapes_add_to_stage(sn_arena *arena, const sn_drawn_shapes *shapes, const sn_figure *figure, double size,
                                  bool solid, sn_stage *stage);
