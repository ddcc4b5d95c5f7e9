/* Turns a hierarchy of keyframed shapes into one skinned mesh on joints, with the same motion. */
#pragma once

#include "op/op.h"
#include "scene/scene.h"

#define SN_ROOT_PREFIX "Root_"

/* A node whose scale is below this has been made to vanish, since a skin cannot hide a part of itself. */
#define SN_VANISHED_SCALE 1e-3

/* Marks the named nodes with all below them. With no names: each tree in which something moves, or else all. */
const bool *sn_choose_shapes(sn_step *step, const sn_scene *scene, sn_text_list names, sn_error *err);

/* A new scene, whose root joint is named after `asset` with its _A or _I. Collision shapes go to their joints.
 * NULL on failure. */
sn_scene *sn_autorig(sn_step *step, const sn_scene *source, const bool *chosen, const char *asset, sn_error *err);
