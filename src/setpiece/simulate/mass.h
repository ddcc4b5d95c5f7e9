/* Mass, its centre and its inertia. */
#pragma once

#include "setpiece/simulate/model.h"

/* Sets the piece's mass at a density of 1, its reach and its thickness. An open surface weighs what its shapes do. */
void sn_sim_weigh(sn_arena *arena, sn_sim_piece *piece);

void sn_mass_scale(sn_rigid_mass *mass, double factor);
void sn_mass_add(sn_rigid_mass *sum, const sn_rigid_mass *part); /* a zeroed sum is empty */

/* The angular momentum at a spin, and back, both along the axes of the start. */
sn_vec3 sn_mass_momentum(const sn_rigid_mass *mass, sn_vec3 spin);
sn_vec3 sn_mass_spin(const sn_rigid_mass *mass, sn_vec3 momentum);
