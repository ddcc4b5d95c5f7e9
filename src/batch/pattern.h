/* A recipe's "output": a path in which {stem} is a clip's name and {folder} its folder under rootdir.
 * {take} stays in it, for the executor. */
#pragma once

#include "base/arena.h"

bool sn_pattern_check(sn_arena *arena, const char *pattern, sn_error *err);

/* `clip` is relative to rootdir. The pattern has passed its check. */
const char *sn_pattern_expand(sn_arena *arena, const char *pattern, const char *clip);

/* The length of its leading folders that are the same for every clip, with their last separator. */
size_t sn_pattern_fixed_length(const char *pattern);
