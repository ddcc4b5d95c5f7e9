/* Joints as a user names them on a character: by their own names, or by their roles. */
#pragma once

#include "character/character.h"
#include "op/op.h"

/* As sn_named_node. A name that no node has may be a role that one joint plays, such as `right_hand`, or `chest`.
 * `character` may be NULL. */
int sn_find_joint(sn_arena *arena, const sn_scene *scene, const sn_character *character, const char *name,
                  sn_error *err);

/* Likewise in a step's own scene, whose body is looked for only if no node has the name. */
int sn_step_find_joint(sn_step *step, const char *name, sn_error *err);

/* As sn_find_joint, for a name that may be a pattern or a selection set. */
bool sn_add_named_joints(sn_arena *arena, const sn_scene *scene, const sn_character *character, const char *name,
                         sn_int_list *out, sn_error *err);

/* Adds the joints of a list with commas between its names, which may be patterns and sets. */
bool sn_find_joints(sn_arena *arena, const sn_scene *scene, const sn_character *character, const char *names,
                    sn_int_list *out, sn_error *err);
