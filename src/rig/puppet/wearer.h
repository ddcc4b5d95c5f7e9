/* Finds a character in a scene that may hold others too, and controls and props. */
#pragma once

#include "character/character.h"
#include "op/op.h"

typedef struct sn_wearer {
    const sn_scene *scene;  /* with that character alone */
    sn_character character; /* in that scene */
    sn_int_list nodes;      /* each of its nodes' index in the whole scene */
} sn_wearer;

/* `prefix` is its namespace with the colon, or NULL for any. `map_path` is a character file, or NULL. */
bool sn_step_find_wearer(sn_step *step, const char *prefix, const char *map_path, sn_wearer *out, sn_error *err);

/* The node for a role of a character file, for "chest", or of that name. Returns SN_NONE on failure. */
int sn_wearer_joint(sn_arena *arena, const sn_wearer *wearer, const char *role, sn_error *err);
