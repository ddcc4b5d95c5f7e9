/* The camera switcher. Each cut is a stepped key on its index, which counts the scene's cameras from 1. */
#pragma once

#include "formats/fbx/graph.h"
#include "scene/scene.h"

#define SN_FBX_SWITCHER_NAME "Camera Switcher"
#define SN_FBX_CAMERA_INDEX "Camera Index"

/* The nodes of the cameras in the order that the index counts them: depth first, and siblings as they are connected.
 * `models` has the object of each node. One that the graph does not connect to its parent follows those that it does.
 */
sn_int_list sn_fbx_switched_cameras(sn_arena *arena, const sn_fbx_graph *graph, const sn_scene *scene,
                                    const int *models);
