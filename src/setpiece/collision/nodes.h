/* Tells the nodes that are there for collision from those to draw. */
#pragma once

#include "scene/scene.h"

/* UCX_, and the hand-made UBX_, USP_ and UCP_, in any letter case and namespace. */
bool sn_is_collision_node(const sn_node *node);

/* A shape, or a proxy: a mesh that is only there for shapes to be made from. */
bool sn_is_undrawn(const sn_node *node);
