/* How a query or a change names a part of a scene. */
#pragma once

#include "library/scene.h"

/* By number or by name. */
bool sn_given_node(const sn_scene_call *call, const json_t *given, int *node, sn_error *err);
bool sn_given_take(const sn_scene_call *call, const json_t *given, int *take, sn_error *err);
