/* The side that an event's name stands for. */
#pragma once

#include "base/arena.h"

/* The name for the other side: `LeftFrontFootstep` gives `RightFrontFootstep`, `cast_l` `cast_r`, and `FIRE_RIGHT`
 * `FIRE_LEFT`. Only whole words count, so `Bright` and `Leftover` come back as they are. */
const char *sn_event_name_mirrored(sn_arena *arena, const char *name);
