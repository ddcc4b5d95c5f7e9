/* A recipe: which files to take, the steps to run on each, and where the results go. */
#pragma once

#include "engine/plan.h"

typedef struct sn_recipe {
    const char *path, *folder; /* of the recipe's own file; a delivery has only the folder */
    const char *rootdir;       /* joined to that folder; empty for the current one */
    sn_text_list extensions;   /* each with its dot */
    sn_text_list roles;        /* if there are any, only the shots of cutscenes that hold one are taken */
    const char *output;        /* the pattern, relative to that folder */
    sn_plan plan;
    uint64_t fingerprint; /* of everything but files that decides what a clip becomes */
} sn_recipe;

/* Refuses all that can be seen to be wrong without opening a clip. Errors name the recipe. */
bool sn_recipe_load(sn_arena *arena, const char *path, sn_recipe *out, sn_error *err);

/* A path as seen from the recipe's folder, which stays the same wherever the project is run from or moved to. */
const char *sn_recipe_relative(const sn_recipe *recipe, const char *path);
