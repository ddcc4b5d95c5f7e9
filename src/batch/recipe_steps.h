/* Turns a recipe's "steps", or its "batchscript", into a plan, once its options have values. */
#pragma once

#include "batch/project/recipe_source.h"
#include "engine/plan.h"

typedef struct sn_filled_recipe {
    const sn_recipe_source *source;
    const char **values; /* for each field of its form; paths are relative to the working folder */
    sn_blanks blanks;
} sn_filled_recipe;

/* Adds to `essence` all about the steps that decides what they make. */
bool sn_recipe_plan(sn_arena *arena, const sn_filled_recipe *recipe, sn_plan *out, sn_buffer *essence, sn_error *err);

/* Whether the steps depend on a field, and not just the choice of files or the output's name. */
bool sn_recipe_steps_use(sn_arena *arena, const sn_recipe_source *source, int field);

/* A field's value as the recipe sees it: a path is relative to the recipe's folder. */
const char *sn_recipe_value(sn_arena *arena, const sn_filled_recipe *recipe, int field);
