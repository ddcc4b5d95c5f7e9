/* Copies another file's nodes into a scene. */
#pragma once

#include "base/notes.h"
#include "scene/scene.h"

/* In the scene's units and axes, under `parent`, and with `prefix` before each name. Takes and cameras stay behind. */
void sn_hang_scene(sn_scene *scene, const sn_scene *other, int parent, const char *prefix, sn_notes *notes);
