/* Two bones in a row, found from the character's roles or else from the tree. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

typedef struct sn_chain {
    int upper, middle, end; /* there may be other joints between them */
} sn_chain;

/* The two bones that meet at a joint, and the two that lead to it. `character` may be NULL. */
bool sn_chain_around(const sn_scene *scene, const sn_character *character, int middle, sn_chain *out, sn_error *err);
bool sn_chain_to(const sn_scene *scene, const sn_character *character, int end, sn_chain *out, sn_error *err);

/* The character's limbs, one by one from 0: its legs, and then any arms. NULL past the last. */
const sn_limb *sn_limb_at(const sn_character *character, int index);
