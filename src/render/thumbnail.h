/* One pose as a small square picture. */
#pragma once

#include "render/figure.h"

/* As a PNG. `focus` is a node to show closely, or SN_NONE. */
bool sn_draw_thumbnail(sn_arena *arena, sn_figure figure, sn_ticks time, int focus, sn_bytes *out, sn_error *err);
