/* Writes the rig file for a humanoid: its joints, and calls of the parts in stock/biped.rig. */
#pragma once

#include "character/character.h"

/* `suffix` ends each control's name. */
const char *sn_biped_rig_text(sn_arena *arena, const sn_scene *scene, const sn_character *character,
                              const char *suffix);
