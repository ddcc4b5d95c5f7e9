/* Hash maps to an index. A zeroed map is empty. A map takes one kind of key. It has no order, so no iteration. */
#pragma once

#include "base/list.h"

#include <stdint.h>

typedef struct sn_map {
    struct sn_map_slot *slots;
    int count, capacity;
} sn_map;

/* Getters return SN_NONE for a missing key. Values are not negative. Putting again replaces. */
void sn_map_put(sn_arena *arena, sn_map *map, int64_t key, int value);
int sn_map_get(const sn_map *map, int64_t key);
void sn_map_put_pointer(sn_arena *arena, sn_map *map, const void *key, int value);
int sn_map_get_pointer(const sn_map *map, const void *key);
void sn_map_put_text(sn_arena *arena, sn_map *map, const char *key, int value); /* borrows the key */
int sn_map_get_text(const sn_map *map, const char *key);
