/* Says which of the things before a change is which of those after it. */
#pragma once

#include "base/list.h"

typedef enum sn_era { SN_BEFORE, SN_AFTER, SN_ERA_COUNT } sn_era;

typedef struct sn_pairing {
    int counts[SN_ERA_COUNT];
    int *partners[SN_ERA_COUNT]; /* for each thing, its index in the other era, or SN_NONE */
} sn_pairing;

sn_pairing sn_pairing_of(sn_arena *arena, int count_before, int count_after);
void sn_pair(sn_pairing *pairing, int before, int after);

/* NULL leaves the thing out. */
typedef const char *sn_pairing_key(const void *context, sn_era era, int index);

/* Pairs things that have no partner yet and whose keys are equal; those with one key in their order. */
void sn_pair_by(sn_arena *arena, sn_pairing *pairing, sn_pairing_key *key_of, const void *context);

/* These take arrays of structs that begin with their `const char *name`. */
const char *sn_name_of_item(const void *items, int index, size_t item_size);
sn_pairing sn_pair_named(sn_arena *arena, const void *before, int count_before, const void *after, int count_after,
                         size_t item_size);
