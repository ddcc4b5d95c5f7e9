/* Fills in the {names} of a recipe. */
#pragma once

#include "base/json.h"
#include "base/list.h"

/* Start one as {arena}. */
typedef struct sn_blanks {
    sn_arena *arena;
    sn_text_list names, values; /* a value may be NULL; of two equal names, the first counts */
} sn_blanks;

void sn_blanks_add(sn_blanks *blanks, const char *name, const char *value);

/* A copy, which the arena owns, with every text filled in. A text that is one blank, empty or without a value, becomes
 * null or leaves its list; within a text, a blank without a value is an error. Braces that name no blank stay, unless
 * they nearly do. */
json_t *sn_blanks_fill(const sn_blanks *blanks, const json_t *value, sn_error *err);
