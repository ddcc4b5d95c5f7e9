/* A joint map as its user sees and corrects it: the character file. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

/* Every role is SN_NONE or empty. */
sn_joint_map sn_joint_map_empty(void);

/* {"version": 1, "hips": "pelvis", "spine": [..], "left_hand": .., ..}, with null for a missing joint. A new reference.
 */
json_t *sn_joint_map_to_json(sn_arena *arena, const sn_scene *scene, const sn_joint_map *map);

/* Overwrites the roles that a character file names. `corrections` may be NULL. */
bool sn_joint_map_correct(sn_arena *arena, const sn_scene *scene, const json_t *corrections, sn_joint_map *map,
                          sn_error *err);

/* Requires both legs, whole arms or none, and each limb's joints in order. */
bool sn_joint_map_check_limbs(const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map, sn_error *err);

/* Requires the hips, every joint to lie under them, the head under the chest, and no joint to have two roles. */
bool sn_joint_map_check_body(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map,
                             sn_error *err);

static inline int sn_joint_map_chest(const sn_joint_map *map) {
    return map->spine.count ? *SN_LAST(map->spine) : map->hips;
}
