/* Makes names unlike each other, in any letter case. */
#pragma once

#include "base/map.h"

/* Start one as {arena}. */
typedef struct sn_names_in_use {
    sn_arena *arena;
    sn_map uses;
} sn_names_in_use;

/* The name itself if it is free, or else with _2, _3 and so on. */
const char *sn_claim_name(sn_names_in_use *names, const char *name);

/* How often it has been asked for. */
int sn_name_uses(const sn_names_in_use *names, const char *name);
