/* A joint map as its user sees and corrects it: the character file. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

/* Every role is SN_NONE or empty. */
sn_joint_map sn_joint_map_empty(void);
sn_limb sn_limb_empty(void);

/* As in sn_character, but without soles and lengths. */
sn_leg_list sn_joint_map_legs(sn_arena *arena, const sn_joint_map *map);

/* The body that a character file states, or that its roles imply. False if it leaves that open. */
bool sn_joint_map_stated_body(const json_t *corrections, sn_body *body);

/* {"version": 1, "hips": "pelvis", "spine": [..], "left_hand": .., ..}, with null for a missing joint. An animal
 * has "body", "tail" and "legs": {"LeftFront": {"upper": .., ..}, ..} in place of the limbs. A new reference. */
json_t *sn_joint_map_to_json(sn_arena *arena, const sn_scene *scene, const sn_joint_map *map);

/* Overwrites the roles that a character file names, which must be those of the map's body. `corrections` may be NULL.
 */
bool sn_joint_map_correct(sn_arena *arena, const sn_scene *scene, const json_t *corrections, sn_joint_map *map,
                          sn_error *err);

/* Requires both legs, whole arms or none, and each limb's joints in order. */
bool sn_joint_map_check_limbs(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map,
                              sn_error *err);

/* Requires the hips, every joint to lie under them, the head under the chest, and no joint to have two roles. */
bool sn_joint_map_check_body(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map,
                             sn_error *err);

static inline int sn_joint_map_chest(const sn_joint_map *map) {
    return map->spine.count ? *SN_LAST(map->spine) : map->hips;
}
