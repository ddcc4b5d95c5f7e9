/* Gives a piece the look of the mesh that it was cut from. */
#pragma once

#include "geom/cutting/slice.h"
#include "setpiece/fracture/source.h"

typedef struct sn_piece_look {
    const sn_fracture_source *source;
    const sn_blade *blades; /* by their numbers */
    int inner_slot;
    double uv_size; /* metres that one repeat of the inner material covers */
} sn_piece_look;

/* Along the axes of the source's node, from `origin`, which is given as the piece is. */
const sn_mesh *sn_piece_mesh(sn_arena *arena, const char *name, const sn_solid *piece, sn_vec3 origin,
                             const sn_piece_look *look);
