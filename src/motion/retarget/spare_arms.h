/* Finds a further pair of arms on a character. */
#pragma once

#include "character/character.h"

/* A character file's content that gives the arms' roles to the highest pair with no joint that is `taken`. The arena
 * owns it. NULL if there is none. */
json_t *sn_map_spare_arms(sn_arena *arena, const sn_scene *scene, const sn_character *character, const bool *taken);
