#include "base/list.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 4 };

void *sn_list_reserve(sn_arena *arena, void *items, int count, int *capacity, int wanted, size_t item_size) {
    if (wanted <= *capacity) return items;
    int doubled = *capacity > INT_MAX / 2 ? INT_MAX : SN_MAX(*capacity * 2, FIRST_CAPACITY);
    int room = SN_MAX(SN_MAX(wanted, count), doubled);
    /* A list that fills an int could not count its next item, so it is refused like any request past the budget. */
    void *grown = sn_alloc_unset(arena, room == INT_MAX ? SIZE_MAX : (size_t)room, item_size);
    if (count) memcpy(grown, items, (size_t)count * item_size);
    *capacity = room;
    return grown;
}
