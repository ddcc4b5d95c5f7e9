/* Memory. Everything lives in an arena and goes when the arena goes.
 *
 * Arenas form a tree that shares one budget and belongs to one thread at a time. Allocation never returns NULL:
 * past the budget it unwinds to the innermost sn_arena_guard. So keep no resource but memory across an allocation,
 * unless sn_arena_defer holds it. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct sn_arena sn_arena;

/* Returns NULL if the system has no memory for it. */
sn_arena *sn_arena_root(size_t budget);

/* For scratch or for one job. Freed by sn_arena_free, or else with its parent. The root keeps freed blocks for
 * reuse, so a batch does not go back to the system for each clip. */
sn_arena *sn_arena_child(sn_arena *parent);
void sn_arena_free(sn_arena *arena);

/* Calls release(resource) when the arena is freed, latest first; at once if the arena cannot record it. */
void sn_arena_defer(sn_arena *arena, void (*release)(void *), void *resource);

/* Counts memory that a library holds against the budget, until the arena is freed. Past the budget it unwinds. */
void sn_arena_charge(sn_arena *arena, size_t size);

/* Returns work(context, err), or false with SN_ERR_LIMIT if the budget runs out inside it. */
bool sn_arena_guard(sn_arena *arena, bool (*work)(void *context, sn_error *err), void *context, sn_error *err);

/* Aligned for any type. A count of 0 gives a valid pointer; a product that overflows is past the budget. */
void *sn_alloc(sn_arena *arena, size_t count, size_t size);
void *sn_alloc_unset(sn_arena *arena, size_t count, size_t size);
void *sn_alloc_copy(sn_arena *arena, const void *items, size_t count, size_t size);

/* Returns room for new_size bytes that begins with the old content. The old pointer (which may be NULL) is dead. */
void *sn_alloc_grow(sn_arena *arena, void *items, size_t old_size, size_t new_size);

#define SN_NEW(arena, type) ((type *)sn_alloc(arena, 1, sizeof(type)))
#define SN_ARRAY(arena, type, count) ((type *)sn_alloc(arena, (size_t)(count), sizeof(type))) /* zeroed */
#define SN_ARRAY_UNSET(arena, type, count) ((type *)sn_alloc_unset(arena, (size_t)(count), sizeof(type)))
#define SN_COPY(arena, type, items, count) ((type *)sn_alloc_copy(arena, items, (size_t)(count), sizeof(type)))
