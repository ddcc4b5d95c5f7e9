#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/thread.h"

#include "base/list.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

/* As much as a main thread has on Linux; some systems give other threads far less. */
enum { STACK_BYTES = 8 << 20 };

typedef struct thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
    bool started;
    pthread_t handle;
} thread;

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
    const thread *self = argument;
    self->work(self->context, self->index);
    return NULL;
}

static bool start_thread(thread *self) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&self->handle, &attributes, enter_thread, self) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void join_thread(const thread *self) {
    pthread_join(self->handle, NULL);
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

void sn_run_in_parallel(sn_arena *arena, int count, void (*work)(void *context, int index), void *context) {
    thread *threads = SN_ARRAY(arena, thread, count);
    for (int i = 1; i < count; i++) {
        threads[i] = (thread){work, context, i};
        threads[i].started = start_thread(&threads[i]);
    }
    for (int i = 0; i < count; i++) {
        if (threads[i].started)
            join_thread(&threads[i]);
        else
            work(context, i);
    }
}
