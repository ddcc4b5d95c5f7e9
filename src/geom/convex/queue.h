/* Indices, of which the one with the least key comes out first. A zeroed queue is empty. */
#pragma once

#include "base/list.h"

typedef struct sn_queued {
    double key;
    int index;
} sn_queued;

typedef SN_LIST(sn_queued) sn_queue;

static inline void sn_queue_push(sn_arena *arena, sn_queue *queue, double key, int index) {
    sn_queued added = {key, index};
    int at = queue->count;
    SN_PUSH(arena, *queue, added);
    for (; at > 0 && queue->items[(at - 1) / 2].key > key; at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = added;
}

static inline sn_queued sn_queue_pop(sn_queue *queue) {
    sn_queued *items = queue->items, first = items[0], last = items[--queue->count];
    int at = 0;
    for (int child = 1; child < queue->count; at = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && items[child + 1].key < items[child].key;
        if (items[child].key >= last.key) break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
