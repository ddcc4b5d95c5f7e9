#include "base/map.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

/* Open addressing, at most half full. */
typedef struct sn_map_slot {
    uint64_t hash;
    const char *text; /* NULL for a number, whose hash stands for it */
    int value;
    bool used;
} sn_map_slot;

/* Each step can be undone, so no two numbers share a hash. */
static sn_map_slot number_key(int64_t key) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = (uint64_t)key;
    for (int round = 0; round < 2; round++)
        hash = (hash ^ (hash >> 32)) * golden_ratio;
    return (sn_map_slot){.hash = hash ^ (hash >> 32)};
}

static sn_map_slot text_key(const char *key) {
    return (sn_map_slot){.hash = XXH3_64bits(key, strlen(key)), .text = key};
}

/* The key's slot, or the free one where it belongs. */
static sn_map_slot *find_slot(const sn_map *map, const sn_map_slot *key) {
    size_t mask = (size_t)map->capacity - 1;
    for (size_t index = key->hash & mask;; index = (index + 1) & mask) {
        sn_map_slot *slot = &map->slots[index];
        if (!slot->used) return slot;
        if (slot->hash == key->hash && (!key->text || strcmp(slot->text, key->text) == 0)) return slot;
    }
}

static void grow(sn_arena *arena, sn_map *map) {
    size_t capacity = SN_MAX((size_t)map->capacity * 2, FIRST_CAPACITY);
    sn_map grown = {.slots = SN_ARRAY(arena, sn_map_slot, capacity), .count = map->count, .capacity = (int)capacity};
    for (int index = 0; index < map->capacity; index++)
        if (map->slots[index].used) *find_slot(&grown, &map->slots[index]) = map->slots[index];
    *map = grown;
}

static void put(sn_arena *arena, sn_map *map, sn_map_slot entry, int value) {
    assert(value >= 0);
    if (map->count >= map->capacity / 2) grow(arena, map);
    sn_map_slot *slot = find_slot(map, &entry);
    if (!slot->used) map->count++;
    entry.value = value;
    entry.used = true;
    *slot = entry;
}

static int get(const sn_map *map, sn_map_slot key) {
    if (!map->count) return SN_NONE;
    const sn_map_slot *slot = find_slot(map, &key);
    return slot->used ? slot->value : SN_NONE;
}

void sn_map_put(sn_arena *arena, sn_map *map, int64_t key, int value) {
    put(arena, map, number_key(key), value);
}

int sn_map_get(const sn_map *map, int64_t key) {
    return get(map, number_key(key));
}

void sn_map_put_pointer(sn_arena *arena, sn_map *map, const void *key, int value) {
    sn_map_put(arena, map, (intptr_t)key, value);
}

int sn_map_get_pointer(const sn_map *map, const void *key) {
    return sn_map_get(map, (intptr_t)key);
}

void sn_map_put_text(sn_arena *arena, sn_map *map, const char *key, int value) {
    put(arena, map, text_key(key), value);
}

int sn_map_get_text(const sn_map *map, const char *key) {
    return get(map, text_key(key));
}
