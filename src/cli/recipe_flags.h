/* The flags that a command takes from the recipe that it is given. */
#pragma once

#include "batch/recipe.h"
#include "cli/command.h"

/* Gives a command whose operand is a recipe the flags that choose files, and later that recipe's own. */
sn_command sn_with_recipe_flags(sn_arena *arena, sn_command command);

bool sn_call_recipe_choices(const sn_call *call, sn_recipe_choices *out, sn_error *err);
