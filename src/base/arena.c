/* On Windows too, longjmp is only to jump, and not to walk the frames of other libraries and run their destructors. */
#define __USE_MINGW_SETJMP_NON_SEH /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/arena.h"

#include "base/arena_use.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under the sanitizers each allocation is a malloc of its own and none is reused, so that they see every misuse. */
#ifdef SN_SANITIZE
enum { POOLING = false };
#else
enum { POOLING = true };
#endif

enum {
    ALIGNMENT = 16,
    SMALLEST_BLOCK = 4 << 10,
    LARGEST_SHARED_BLOCK = 64 << 10,
    LARGEST_SMALL_ALLOCATION = 8 << 10, /* anything larger has a block to itself */
    CLASSES_PER_DOUBLING = 4,
    CLASS_DOUBLINGS = 10,
    CLASS_COUNT = CLASSES_PER_DOUBLING * CLASS_DOUBLINGS + 1,
    LARGEST_CACHED_BLOCK = SMALLEST_BLOCK << CLASS_DOUBLINGS,
    CACHE_LIMIT = 32 << 20,
};

/* The block's bytes follow this header. */
typedef struct block {
    _Alignas(ALIGNMENT) struct block *next;
    struct block **link; /* the pointer that leads here */
    size_t size;
} block;

typedef struct cleanup {
    struct cleanup *next;
    void (*release)(void *);
    void *resource;
} cleanup;

/* What the arenas of one tree share. */
typedef struct pool {
    size_t budget, used, cached;
    block *cache[CLASS_COUNT];
    jmp_buf *guard;
} pool;

/* Lives in the first of its own blocks. */
struct sn_arena {
    pool *pool;
    sn_arena *first_child, *next_sibling;
    sn_arena **link; /* the pointer that leads here; NULL for a root */
    block *blocks;
    char *spare; /* the unused end of the newest shared block */
    size_t spare_size, shared_block_size, charged;
    cleanup *cleanups;
};

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool has_own_block(size_t size) {
    return !POOLING || size > LARGEST_SMALL_ALLOCATION;
}

static bool is_cacheable(size_t size) {
    return POOLING && size <= LARGEST_CACHED_BLOCK;
}

static size_t class_size(int size_class) {
    size_t step = (size_t)(SMALLEST_BLOCK / CLASSES_PER_DOUBLING) << (size_class / CLASSES_PER_DOUBLING);
    return step * (size_t)(CLASSES_PER_DOUBLING + size_class % CLASSES_PER_DOUBLING);
}

static int class_of(size_t size) {
    int size_class = 0;
    while (class_size(size_class) < size)
        size_class++;
    return size_class;
}

static bool can_afford(const pool *shared, size_t size) {
    size_t left = shared->budget - shared->used;
    return left >= sizeof(block) && size <= left - sizeof(block);
}

/* `size` is that of a class. */
static block *take_cached(pool *shared, size_t size) {
    int size_class = class_of(size);
    block *taken = shared->cache[size_class];
    if (!taken) return NULL;
    shared->cache[size_class] = taken->next;
    shared->cached -= size;
    return taken;
}

static block *take_block(pool *shared, size_t size) {
    if (is_cacheable(size)) size = class_size(class_of(size));
    if (!can_afford(shared, size)) return NULL;
    block *taken = is_cacheable(size) ? take_cached(shared, size) : NULL;
    if (!taken) taken = malloc(sizeof(block) + size);
    if (!taken) return NULL;
    taken->size = size;
    shared->used += sizeof(block) + size;
    return taken;
}

static void give_back(pool *shared, block *freed) {
    shared->used -= sizeof(block) + freed->size;
    if (!is_cacheable(freed->size) || shared->cached + freed->size > CACHE_LIMIT) {
        free(freed);
        return;
    }
    block **cached = &shared->cache[class_of(freed->size)];
    freed->next = *cached;
    *cached = freed;
    shared->cached += freed->size;
}

static void link_block(block **link, block *added, block *next) {
    added->next = next;
    added->link = link;
    *link = added;
    if (next) next->link = &added->next;
}

static _Noreturn void unwind(const pool *shared) {
    if (shared->guard) longjmp(*shared->guard, 1);
    fputs("sinew: out of memory\n", stderr);
    abort();
}

static sn_arena *try_new_arena(pool *shared) {
    size_t own_size = aligned(sizeof(sn_arena));
    block *first = take_block(shared, own_size);
    if (!first) return NULL;
    sn_arena *arena = (sn_arena *)(first + 1);
    *arena = (sn_arena){.pool = shared,
                        .spare = (char *)arena + own_size,
                        .spare_size = first->size - own_size,
                        .shared_block_size = LARGEST_SMALL_ALLOCATION};
    link_block(&arena->blocks, first, NULL);
    return arena;
}

static void *try_add_block(sn_arena *arena, size_t size) {
    block *added = take_block(arena->pool, size);
    if (!added) return NULL;
    link_block(&arena->blocks, added, arena->blocks);
    return added + 1;
}

static void *try_alloc(sn_arena *arena, size_t size) {
    if (has_own_block(size)) return try_add_block(arena, size);
    size = aligned(size ? size : 1);
    if (size > arena->spare_size) {
        if (arena->shared_block_size < LARGEST_SHARED_BLOCK) arena->shared_block_size *= 2;
        char *fresh = try_add_block(arena, arena->shared_block_size);
        if (!fresh) return NULL;
        arena->spare = fresh;
        arena->spare_size = arena->shared_block_size;
    }
    void *memory = arena->spare;
    arena->spare += size;
    arena->spare_size -= size;
    return memory;
}

static void empty_cache(pool *shared) {
    for (int size_class = 0; size_class < CLASS_COUNT; size_class++) {
        for (block *cached = shared->cache[size_class], *next; cached; cached = next) {
            next = cached->next;
            free(cached);
        }
        shared->cache[size_class] = NULL;
    }
    shared->cached = 0;
}

static void free_pool(pool *shared) {
    empty_cache(shared);
    free(shared);
}

size_t sn_arena_used(const sn_arena *arena) {
    return arena->pool->used;
}

void sn_arena_shrink(sn_arena *arena) {
    empty_cache(arena->pool);
}

sn_arena *sn_arena_root(size_t budget) {
    pool *shared = calloc(1, sizeof *shared);
    if (!shared) return NULL;
    /* The root's own block is always granted, so that the smallest budget still gives a guard to fail in. */
    shared->budget = PTRDIFF_MAX;
    sn_arena *root = try_new_arena(shared);
    if (budget < shared->budget) shared->budget = budget > shared->used ? budget : shared->used;
    if (!root) free_pool(shared);
    return root;
}

sn_arena *sn_arena_child(sn_arena *parent) {
    sn_arena *child = try_new_arena(parent->pool);
    if (!child) unwind(parent->pool);
    child->link = &parent->first_child;
    child->next_sibling = parent->first_child;
    if (child->next_sibling) child->next_sibling->link = &child->next_sibling;
    parent->first_child = child;
    return child;
}

void sn_arena_free(sn_arena *arena) {
    if (!arena) return;
    for (sn_arena *child = arena->first_child, *next; child; child = next) {
        next = child->next_sibling;
        sn_arena_free(child);
    }
    for (const cleanup *pending = arena->cleanups; pending; pending = pending->next)
        pending->release(pending->resource);

    pool *shared = arena->pool;
    shared->used -= arena->charged;
    bool is_root = !arena->link;
    if (!is_root) *arena->link = arena->next_sibling;
    if (arena->next_sibling) arena->next_sibling->link = arena->link;
    for (block *freed = arena->blocks, *next; freed; freed = next) {
        next = freed->next;
        give_back(shared, freed);
    }
    if (is_root) free_pool(shared);
}

void sn_arena_defer(sn_arena *arena, void (*release)(void *), void *resource) {
    cleanup *added = try_alloc(arena, sizeof *added);
    if (!added) {
        release(resource);
        unwind(arena->pool);
    }
    *added = (cleanup){.next = arena->cleanups, .release = release, .resource = resource};
    arena->cleanups = added;
}

void sn_arena_charge(sn_arena *arena, size_t size) {
    if (!can_afford(arena->pool, size)) unwind(arena->pool);
    arena->pool->used += size;
    arena->charged += size;
}

bool sn_arena_guard(sn_arena *arena, bool (*work)(void *context, sn_error *err), void *context, sn_error *err) {
    pool *shared = arena->pool;
    jmp_buf *outer = shared->guard;
    jmp_buf landing;
    if (setjmp(landing)) {
        shared->guard = outer;
        return sn_fail(err, SN_ERR_LIMIT,
                       "out of memory: the job needs more than the system or the limit of %zu MB allows",
                       shared->budget >> 20);
    }
    shared->guard = &landing;
    bool succeeded = work(context, err);
    shared->guard = outer;
    return succeeded;
}

void *sn_alloc_unset(sn_arena *arena, size_t count, size_t size) {
    void *memory = size && count > SIZE_MAX / size ? NULL : try_alloc(arena, count * size);
    if (!memory) unwind(arena->pool);
    return memory;
}

void *sn_alloc(sn_arena *arena, size_t count, size_t size) {
    void *memory = sn_alloc_unset(arena, count, size);
    return memset(memory, 0, count * size);
}

void *sn_alloc_copy(sn_arena *arena, const void *items, size_t count, size_t size) {
    void *memory = sn_alloc_unset(arena, count, size);
    if (count && size) memcpy(memory, items, count * size);
    return memory;
}

/* The system moves a large block's pages without copying them, so the old and the new never exist side by side. */
static block *try_reallocate(pool *shared, block *old, size_t new_size) {
    size_t growth = new_size - old->size;
    block *grown = can_afford(shared, growth) ? realloc(old, sizeof(block) + new_size) : NULL;
    if (!grown) return NULL;
    grown->size = new_size;
    shared->used += growth;
    return grown;
}

static block *try_move(pool *shared, block *old, size_t old_size, size_t new_size) {
    block *grown = take_block(shared, new_size);
    if (!grown) return NULL;
    memcpy(grown + 1, old + 1, old_size);
    give_back(shared, old);
    return grown;
}

static void *grow_own_block(pool *shared, block *old, size_t old_size, size_t new_size) {
    if (new_size <= old->size) return old + 1;
    block **link = old->link, *next = old->next;
    block *grown =
        is_cacheable(new_size) ? try_move(shared, old, old_size, new_size) : try_reallocate(shared, old, new_size);
    if (!grown) unwind(shared);
    link_block(link, grown, next);
    return grown + 1;
}

void *sn_alloc_grow(sn_arena *arena, void *items, size_t old_size, size_t new_size) {
    if (!items) return sn_alloc_unset(arena, new_size, 1);
    if (new_size <= old_size) return items;
    if (has_own_block(old_size)) return grow_own_block(arena->pool, (block *)items - 1, old_size, new_size);
    return memcpy(sn_alloc_unset(arena, new_size, 1), items, old_size);
}
