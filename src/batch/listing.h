/* What a front end shows before a batch is run. The arena owns each value; docs/project.md gives their form. */
#pragma once

#include "batch/recipe.h"

/* The project's settings and rigs, and the recipes and scripts that can be used in it, each with its options. */
json_t *sn_list_project(sn_arena *arena, const sn_project *project);

/* One recipe with its options, and the steps and files that these choices give it. If they give none, as when a
 * required option has no value yet, "error" says why. Fails only if the recipe cannot be read. */
json_t *sn_list_recipe(sn_arena *arena, const char *name, const sn_recipe_choices *choices, sn_error *err);
