#include "base/thread_system.h"
#include "base/win32.h"

#include <process.h>

struct sn_mutex {
    SRWLOCK lock;
};

/* The mask covers one group of at most 64 cores, so it counts only if it has been narrowed. */
int sn_core_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || allowed == all) {
        int active = (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
        return SN_MAX(1, active);
    }
    int count = 0;
    for (; allowed; allowed &= allowed - 1)
        count++;
    return SN_MAX(1, count);
}

static unsigned __stdcall enter_thread(void *argument) {
    const sn_thread *self = argument;
    self->work(self->context, self->index);
    return 0;
}

bool sn_thread_start(sn_thread *thread) {
    thread->handle =
        _beginthreadex(NULL, SN_STACK_BYTES, enter_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != 0;
}

void sn_thread_join(const sn_thread *thread) {
    sn_handle handle = (sn_handle)thread->handle;
    WaitForSingleObject(sn_native(handle), INFINITE);
    sn_close(&handle);
}

/* All zeros is an open lock, and it needs no undoing. */
sn_mutex *sn_mutex_new(sn_arena *arena) {
    return SN_NEW(arena, sn_mutex);
}

void sn_mutex_lock(sn_mutex *mutex) {
    AcquireSRWLockExclusive(&mutex->lock);
}

void sn_mutex_unlock(sn_mutex *mutex) {
    ReleaseSRWLockExclusive(&mutex->lock);
}
