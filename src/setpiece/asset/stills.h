/* Static models of an asset, which a game draws while it does not move. */
#pragma once

#include "scene/scene.h"

/* The drawn meshes as one, as the take shows them at that time; with no take, at rest. NULL if there are none. */
sn_scene *sn_still_of(sn_arena *arena, const sn_scene *asset, const sn_take *take, sn_ticks time, const char *name);
