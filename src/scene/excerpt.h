/* One take with only the nodes that it involves, so that work on it costs nothing for the rest of a large scene. */
#pragma once

#include "scene/hierarchy.h"

typedef struct sn_excerpt {
    sn_scene scene;   /* its skins and events are left out; what edits add goes to the whole scene's arena */
    sn_take take;     /* on that scene's nodes */
    const int *nodes; /* each node's index in the whole scene, rising */
} sn_excerpt;

/* The nodes with tracks and all above them; given the scene's `tree`, all below them too. */
sn_excerpt sn_excerpt_of(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_hierarchy *tree);

/* Gives the whole scene's take the excerpt's layers and range. */
void sn_excerpt_put_back(const sn_excerpt *excerpt, sn_take *take);
