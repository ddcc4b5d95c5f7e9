/* The parts of a body that can be mirrored by themselves. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

/* Marks the nodes of `body`, `left-arm` and so on, or a named joint and all that hangs from it. `character` may be
 * NULL. Returns NULL on failure. */
const bool *sn_find_body_part(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                              const sn_character *character, const char *name, sn_error *err);

#define SN_BODY_PARTS "body, upper-body, lower-body, arms, left-arm, right-arm, legs, left-leg, right-leg, head"
