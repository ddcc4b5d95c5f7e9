/* A collapse, as a simulation would leave it. */
#pragma once

#include "scene/scene.h"

/* Root-level joints in a take of that many frames at 30 fps. Each waits, flies for two seconds over tens of metres
 * while it tumbles, and lies still. Every fourth shrinks to nothing as it lands. */
sn_scene *sample_debris(sn_arena *arena, int pieces, int frames);
