/* Between sinew's roles and the slots of a HumanIK character definition. */
#pragma once

#include "character/character.h"

/* The scene's definition with those hips, or with SN_NONE its first that has any. NULL if there is none. */
const sn_humanik *sn_humanik_find(const sn_scene *scene, int hips);

/* The roles that a definition fills, as a character file has them. A new reference. */
json_t *sn_humanik_roles(sn_arena *arena, const sn_scene *scene, const sn_humanik *definition);

/* Gives the scene a locked definition of the character, in place of the one that it has for those hips. That one's
 * solver settings, control rig and further slots stay. Fails if a joint that HumanIK requires is missing. */
const sn_humanik *sn_humanik_define(sn_scene *scene, const sn_character *character, const char *name, sn_notes *notes,
                                    sn_error *err);
