/* Selection sets. Each node names the sets that it is in, in a text property of its own. So a set is carried by any
 * format that holds properties, and follows its nodes through renaming, namespaces and deletion. */
#pragma once

#include "scene/scene.h"

#define SN_SETS_PROPERTY "selection_sets" /* names parted by commas */

/* Refuses a name that could not be stored or typed back. */
bool sn_check_set_name(const char *name, sn_error *err);

/* The sets that the node is in. */
sn_text_list sn_node_sets(sn_arena *arena, const sn_node *node);

/* Letter case makes no difference to a set's name. Returns whether that changed anything. */
bool sn_node_put_in_set(sn_scene *scene, int node, const char *set, bool is_member);

/* Every set's name, in the order of its first member. */
sn_text_list sn_scene_sets(sn_arena *arena, const sn_scene *scene);

sn_int_list sn_set_members(sn_arena *arena, const sn_scene *scene, const char *set);

/* A text property's value, or "". Setting "" removes it. */
const char *sn_node_text(const sn_node *node, const char *property);
void sn_node_set_text(sn_scene *scene, int node, const char *property, const char *text);
