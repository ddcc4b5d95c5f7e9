/* Edits of a take's stack of layers. */
#pragma once

#include "base/notes.h"
#include "scene/scene.h"

void sn_take_remove_layer(sn_take *take, int layer);

/* Merges a layer that is not muted into the nearest such layer below, and removes it. The take shows the same on every
 * frame and key. Curves that add up as plain numbers keep their keys and shapes; the others are keyed on every frame.
 */
bool sn_take_merge_layer(sn_scene *scene, sn_take *take, int layer, sn_notes *notes, sn_error *err);
