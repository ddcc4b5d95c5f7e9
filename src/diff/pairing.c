#include "diff/pairing.h"

#include "base/map.h"

sn_pairing sn_pairing_of(sn_arena *arena, int count_before, int count_after) {
    sn_pairing pairing = {{count_before, count_after}};
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        pairing.partners[era] = SN_ARRAY_UNSET(arena, int, pairing.counts[era]);
        for (int i = 0; i < pairing.counts[era]; i++)
            pairing.partners[era][i] = SN_NONE;
    }
    return pairing;
}

void sn_pair(sn_pairing *pairing, int before, int after) {
    pairing->partners[SN_BEFORE][before] = after;
    pairing->partners[SN_AFTER][after] = before;
}

void sn_pair_by(sn_arena *arena, sn_pairing *pairing, sn_pairing_key *key_of, const void *context) {
    sn_map first_with_key = {0};
    int *next_with_key = SN_ARRAY_UNSET(arena, int, pairing->counts[SN_BEFORE]);
    for (int before = pairing->counts[SN_BEFORE] - 1; before >= 0; before--) {
        const char *key = pairing->partners[SN_BEFORE][before] == SN_NONE ? key_of(context, SN_BEFORE, before) : NULL;
        if (!key) continue;
        next_with_key[before] = sn_map_get_text(&first_with_key, key);
        sn_map_put_text(arena, &first_with_key, key, before);
    }
    for (int after = 0; first_with_key.count > 0 && after < pairing->counts[SN_AFTER]; after++) {
        const char *key = pairing->partners[SN_AFTER][after] == SN_NONE ? key_of(context, SN_AFTER, after) : NULL;
        int before = key ? sn_map_get_text(&first_with_key, key) : SN_NONE;
        if (before == SN_NONE || pairing->partners[SN_BEFORE][before] != SN_NONE) continue;
        sn_pair(pairing, before, after);
        if (next_with_key[before] != SN_NONE) sn_map_put_text(arena, &first_with_key, key, next_with_key[before]);
    }
}

typedef struct named_items {
    const void *items[SN_ERA_COUNT];
    size_t item_size;
} named_items;

const char *sn_name_of_item(const void *items, int index, size_t item_size) {
    const char *name = *(const char *const *)(const void *)((const char *)items + (size_t)index * item_size);
    return name ? name : "";
}

static const char *name_of_item(const void *context, sn_era era, int index) {
    const named_items *named = context;
    return sn_name_of_item(named->items[era], index, named->item_size);
}

sn_pairing sn_pair_named(sn_arena *arena, const void *before, int count_before, const void *after, int count_after,
                         size_t item_size) {
    sn_pairing pairing = sn_pairing_of(arena, count_before, count_after);
    sn_pair_by(arena, &pairing, name_of_item, &(named_items){{before, after}, item_size});
    return pairing;
}
