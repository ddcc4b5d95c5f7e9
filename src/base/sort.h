/* Sorting. The C library's qsort leaves equal items in an order that differs from one system to the next. */
#pragma once

#include <stddef.h>

/* Equal items keep their order. `items` may be NULL if there are none. It cannot fail, and does not unwind. */
void sn_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
