/* The two sides of whatever a desk's scene holds. */
#pragma once

#include "animate/desk.h"
#include "character/symmetry.h"

/* It uses the scene's character, if it has one. */
sn_symmetry sn_desk_symmetry(const sn_desk *desk, const sn_hierarchy *tree);

/* Quietly; NULL if the scene holds none. */
const sn_character *sn_desk_character(const sn_desk *desk);
