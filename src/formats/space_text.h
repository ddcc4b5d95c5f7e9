/* A scene's units and axes in words. */
#pragma once

#include "scene/scene.h"

/* "+Y", "-Z" and so on. */
const char *sn_axis_name(sn_vec3 axis);

/* "centimetres" and the like, or else "0.0564 m per unit". */
const char *sn_units_name(sn_arena *arena, double metres_per_unit);
