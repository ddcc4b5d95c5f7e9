#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/clock.h"
#include "base/link_system.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MS_PER_SECOND = 1000, GRACE_TICKS = 200 };

static const double GRACE_TICK_SECONDS = 0.01;

/* The thread that watches the parent outlasts every arena, and a process has one parent. */
static atomic_bool worker_is_writing;

static bool has_hung_up(int socket, int wait_ms) {
    int ready = 0;
    do
        ready = poll(&(struct pollfd){socket}, 1, wait_ms);
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): its twin closes the pipe */
void sn_hang_up(sn_handle *pipe, const sn_child *worker, double patience) {
    (void)worker;
    if (shutdown(*pipe, SHUT_WR) == 0) has_hung_up(*pipe, (int)(patience * MS_PER_SECOND));
}

static void end_group_if_orphaned(int wait_ms) {
    if (!has_hung_up(STDIN_FILENO, wait_ms)) return;
    for (int tick = 0; tick < GRACE_TICKS && worker_is_writing; tick++)
        sn_clock_sleep(GRACE_TICK_SECONDS);
    kill(-getpid(), SIGKILL);
}

static void *watch_parent(void *unused) {
    end_group_if_orphaned(-1);
    return unused;
}

/* The worker may notice that its parent has gone, and exit, before the thread has woken. */
static void release_parent(void *unused) {
    (void)unused;
    end_group_if_orphaned(0);
}

sn_handle sn_bind_to_parent(sn_arena *arena, sn_error *err) {
    int type = 0;
    pthread_t thread;
    if (getpgrp() != getpid() || getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0) {
        sn_error_set(err, SN_ERR_USAGE, SN_NOT_A_WORKER);
        return SN_NO_HANDLE;
    }
    if (pthread_create(&thread, NULL, watch_parent, NULL) != 0) {
        sn_error_set(err, SN_ERR_LIMIT, "the system has no thread for another worker");
        return SN_NO_HANDLE;
    }
    pthread_detach(thread);
    signal(SIGTTOU, SIG_IGN); /* the terminal takes its group for a job in the background */
    sn_arena_defer(arena, release_parent, NULL);
    return STDIN_FILENO;
}

void sn_hold_group(bool is_held) {
    worker_is_writing = is_held;
}
