/* The outer skin of closed surfaces that touch or pass through each other or themselves. */
#pragma once

#include "geom/cutting/solid.h"

typedef enum sn_flaw { SN_FLAW_OVERLAP, SN_FLAW_INSIDE_OUT, SN_FLAW_FLAT, SN_FLAW_COUNT } sn_flaw;

typedef struct sn_flaw_place {
    double area; /* of the largest face with the flaw; 0 if there is none */
    sn_vec3 place;
} sn_flaw_place;

/* Leaves the solid as it is if no face has to go, and closed in any case. Faces that only touch are no flaw. */
bool sn_unite(sn_arena *arena, sn_solid *solid, double tolerance, const sn_cut_progress *progress,
              sn_flaw_place flaws[SN_FLAW_COUNT], sn_error *err);

/* Turns each closed surface that is inside out and is no cavity. Returns how many triangles were turned. */
int sn_turn_outward(sn_arena *arena, sn_solid *solid, double tolerance);
