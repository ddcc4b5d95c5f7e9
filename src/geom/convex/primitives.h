/* Boxes, spheres and capsules around a hull's points. */
#pragma once

#include "geom/collider.h"

/* Leaves the shell empty. Where the hull is of that kind, or a mesh of one, it finds it again. */
sn_collider sn_primitive_around(sn_collider_kind kind, const sn_shell *hull);

double sn_primitive_volume(const sn_collider *shape);

/* In the shape's own frame, with its points on the true surface. `sides` is a multiple of 4. */
sn_shell sn_primitive_shell(sn_arena *arena, const sn_collider *shape, int sides);
