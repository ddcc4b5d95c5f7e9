/* A recipe's "output": a path in which {stem} is a clip's name, {file} that with its extension, and {folder} its
 * folder under rootdir. {take} stays in it, for the executor. */
#pragma once

#include "engine/plan.h"

bool sn_pattern_check(sn_arena *arena, const char *pattern, sn_error *err);

/* Checks the pattern, also against the plan, and fills in what is the same for every clip: {rig} is the name of the
 * character and {year} the FBX version. A plan that states no version is given one, so that the name is true. */
bool sn_pattern_settle(sn_arena *arena, sn_plan *plan, const char **pattern, sn_error *err);

/* `clip` is relative to rootdir. The pattern has been settled. */
const char *sn_pattern_expand(sn_arena *arena, const char *pattern, const char *clip);

/* The length of its leading folders that are the same for every clip, with their last separator. */
size_t sn_pattern_fixed_length(const char *pattern);
