/* Pairs the nodes of two scenes by name, under any namespace. */
#pragma once

#include "scene/scene.h"

typedef struct sn_match {
    int *target_of; /* for each of the source's nodes, or SN_NONE */
    int *source_of; /* likewise, the other way */
} sn_match;

/* Equal names pair first. Then each of the source's namespaces goes, as a whole, to the target's namespace that has
 * most of its names, so that characters stay apart; it fails if two do equally well. With `into`, only that namespace
 * of the target is used. Letter case makes no difference, nor does a space for an underscore. */
bool sn_match_by_name(sn_arena *arena, const sn_scene *source, const sn_scene *target, const char *into, sn_match *out,
                      sn_error *err);
