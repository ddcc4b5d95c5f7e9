#include "base/sort.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SPARE_ON_STACK = 1024 };

typedef struct sorting {
    size_t size;
    int (*compare)(const void *, const void *);
    char *spare; /* room for half of the items, or NULL */
} sorting;

/* A copy of a known size needs no call. */
static inline void copy_item(char *to, const char *from, size_t size) {
    if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else
        memcpy(to, from, size);
}

static void merge(const sorting *how, char *first, const char *right, const char *end) {
    const char *left = memcpy(how->spare, first, (size_t)(right - first)), *left_end = left + (right - first);
    for (; left < left_end && right < end; first += how->size) {
        const char **next = how->compare(left, right) <= 0 ? &left : &right;
        copy_item(first, *next, how->size);
        *next += how->size;
    }
    memcpy(first, left, (size_t)(left_end - left));
}

/* Slow, but it needs no memory. */
static void merge_in_place(const sorting *how, const char *first, char *right, const char *end) {
    for (size_t size = how->size; right < end; right += size) {
        for (char *item = right; item > first && how->compare(item - size, item) > 0; item -= size) {
            for (char *byte = item; byte < item + size; byte++) {
                char held = *byte;
                *byte = *(byte - size);
                *(byte - size) = held;
            }
        }
    }
}

static void sort_part(const sorting *how, char *first, size_t count) {
    size_t half = count / 2;
    char *right = first + half * how->size, *end = first + count * how->size;
    if (half > 1) sort_part(how, first, half);
    if (count - half > 1) sort_part(how, right, count - half);
    if (how->spare)
        merge(how, first, right, end);
    else
        merge_in_place(how, first, right, end);
}

void sn_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count < 2) return;
    _Alignas(16) char on_stack[SPARE_ON_STACK];
    size_t needed = count / 2 * size;
    sorting how = {size, compare, needed <= sizeof on_stack ? on_stack : malloc(needed)};
    sort_part(&how, items, count);
    if (how.spare != on_stack) free(how.spare);
}
