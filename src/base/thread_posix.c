#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/list.h"
#include "base/thread_system.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

struct sn_mutex {
    pthread_mutex_t lock;
};

int sn_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (int)SN_MAX(1, online);
}

static void *enter_thread(void *argument) {
    const sn_thread *self = argument;
    self->work(self->context, self->index);
    return NULL;
}

bool sn_thread_start(sn_thread *thread) {
    pthread_attr_t attributes;
    pthread_t handle = 0;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, SN_STACK_BYTES);
    bool started = pthread_create(&handle, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    thread->handle = (uintptr_t)handle;
    return started;
}

void sn_thread_join(const sn_thread *thread) {
    pthread_join((pthread_t)thread->handle, NULL);
}

static void destroy_mutex(void *lock) {
    pthread_mutex_destroy(lock);
}

sn_mutex *sn_mutex_new(sn_arena *arena) {
    sn_mutex *mutex = SN_NEW(arena, sn_mutex);
    pthread_mutex_init(&mutex->lock, NULL);
    sn_arena_defer(arena, destroy_mutex, &mutex->lock);
    return mutex;
}

void sn_mutex_lock(sn_mutex *mutex) {
    pthread_mutex_lock(&mutex->lock);
}

void sn_mutex_unlock(sn_mutex *mutex) {
    pthread_mutex_unlock(&mutex->lock);
}
