/* Growing arrays in an arena. A zeroed list is empty. Pushing may move the items. */
#pragma once

#include "base/arena.h"

#define SN_NONE (-1) /* an index that names nothing */
#define SN_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define SN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SN_MAX(a, b) ((a) > (b) ? (a) : (b))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type */
#define SN_LIST(type)                                                                                                  \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        int count, capacity;                                                                                           \
    }

typedef SN_LIST(int) sn_int_list;
typedef SN_LIST(const char *) sn_text_list;

/* Returns the items with room for at least `wanted`. Growth copies: earlier pointers stay readable. */
void *sn_list_reserve(sn_arena *arena, void *items, int count, int *capacity, int wanted, size_t item_size);

#define SN_RESERVE(arena, list, wanted)                                                                                \
    ((list).items = sn_list_reserve(arena, (list).items, (list).count, &(list).capacity, wanted, sizeof *(list).items))

/* The value must not read the same list's count. */
#define SN_PUSH(arena, list, ...)                                                                                      \
    ((void)SN_RESERVE(arena, list, (list).count + 1), (void)((list).items[(list).count++] = (__VA_ARGS__)))

#define SN_LAST(list) (&(list).items[(list).count - 1])

/* Gives a list that was copied by value items of its own. */
#define SN_UNSHARE(arena, list)                                                                                        \
    ((list).items = sn_alloc_copy(arena, (list).items, (size_t)(list).count, sizeof *(list).items),                    \
     (void)((list).capacity = (list).count))
