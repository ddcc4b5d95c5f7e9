/* Edits of a take's time. They keep its layers and the shape of every curve, and carry events and camera cuts along. */
#pragma once

#include "op/times.h"
#include "scene/scene.h"

/* Makes the span the take's range, and removes the events outside it and the keys that it does not need. */
void sn_take_trim(sn_arena *arena, sn_take *take, sn_span span);

void sn_take_shift(sn_arena *arena, sn_take *take, sn_ticks by);

/* Makes it `factor` times as long, from the same start. A negative factor also plays it backwards. */
void sn_take_stretch(sn_scene *scene, sn_take *take, double factor);
