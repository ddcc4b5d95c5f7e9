/* Files hold keys and points in single precision, which arithmetic on a damaged file's numbers can leave. */
#pragma once

#include "scene/scene.h"

/* Requires every transform, key, point and bind matrix to fit in a float. The error names the node. */
bool sn_scene_check_range(const sn_scene *scene, sn_error *err);
