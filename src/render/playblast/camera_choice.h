/* Which of a scene's cameras a take is seen through. */
#pragma once

#include "base/notes.h"
#include "scene/scene.h"

/* The node with that name. With no name it is SN_NONE if the take has cuts or the scene no camera, and otherwise the
 * first camera that the take moves, or else the first. */
bool sn_choose_camera(sn_arena *arena, const sn_scene *scene, const sn_take *take, const char *name, sn_notes *notes,
                      int *out, sn_error *err);
