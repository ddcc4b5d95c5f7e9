/* Threads. Each needs an arena tree of its own. */
#pragma once

#include "base/arena.h"

/* The cores that this process may use; at least 1. */
int sn_core_count(void);

/* Calls work(context, index) for each index below `count`, all at once, and returns when they have. Index 0 runs on
 * the caller's thread, as does any for which the system has no thread to give. `work` must not unwind. */
void sn_run_in_parallel(sn_arena *arena, int count, void (*work)(void *context, int index), void *context);

typedef struct sn_mutex sn_mutex;

sn_mutex *sn_mutex_new(sn_arena *arena);

/* Allocate nothing in between: running out of memory would unwind past the unlock. */
void sn_mutex_lock(sn_mutex *mutex);
void sn_mutex_unlock(sn_mutex *mutex);
