/* A worker process's side of a batch. */
#pragma once

#include "batch/recipe.h"

/* Builds the clips that the parent sends, until it sends no more. */
bool sn_worker_serve(sn_arena *arena, const sn_recipe *recipe, sn_error *err);
