/* Questions and edits that concern one channel of a node at rest and in every take at once. */
#pragma once

#include "scene/scene.h"

enum { SN_MOVES_POSITION = 1, SN_MOVES_ROTATION = 2, SN_MOVES_SCALE = 4 };

/* For each node, the channels that some take shows away from their rest values. Keys that only repeat those, as
 * exporters write on every node, do not count. */
unsigned char *sn_scene_moving_channels(sn_arena *arena, const sn_scene *scene);

/* Multiplies each node's scale by its factor, about its pivot as it was. The node itself stays in place. */
void sn_scene_multiply_scales(sn_scene *scene, const double *factors);

/* Gives the rotation keys of the marked nodes, which must not move, the value of their rest rotation. */
void sn_scene_key_rest_rotations(sn_scene *scene, const bool *marked);
