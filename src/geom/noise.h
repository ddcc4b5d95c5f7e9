/* Smooth gradient noise, the same on every machine. */
#pragma once

#include "math/vec.h"

/* Within -1 and 1, with about one swell for each unit. It does not vanish at whole coordinates. */
double sn_noise(sn_vec3 place);
