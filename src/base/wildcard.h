/* Patterns for names: * is any text and ? is any one character. Letter case makes no difference. */
#pragma once

#include "base/arena.h"

bool sn_has_wildcards(const char *pattern);
bool sn_wildcard_fits(const char *pattern, const char *text);

/* `replacement`, with each * standing for what the pattern's * of the same rank covers in `text`, or for nothing if
 * there is none. Each covers as little as it can. NULL if the pattern does not fit. */
const char *sn_wildcard_replace(sn_arena *arena, const char *pattern, const char *text, const char *replacement);
