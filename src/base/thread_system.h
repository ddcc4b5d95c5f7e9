/* What thread.c asks of the system. */
#pragma once

#include "base/thread.h"

#include <stdint.h>

/* As much as a main thread has on Linux; other systems give a thread far less. */
enum { SN_STACK_BYTES = 8 << 20 };

typedef struct sn_thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
    bool started;
    uintptr_t handle;
} sn_thread;

bool sn_thread_start(sn_thread *thread);
void sn_thread_join(const sn_thread *thread);
