/* When each of a character's feet is on the ground in a take. */
#pragma once

#include "character/character.h"
#include "solve/contacts.h"

/* A list for each of `character->legs`, in seconds from the take's start. NULL on failure. */
const sn_contact_list *sn_find_leg_contacts(sn_arena *arena, const sn_scene *scene, const sn_take *take,
                                            const sn_character *character, sn_error *err);
