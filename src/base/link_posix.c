/* A worker leads a process group, and its standard input is a socket. A message is its size, then its bytes. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/link.h"

#include "base/clock.h"
#include "base/posix.h"
#include "base/spawn_posix.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 14, MS_PER_SECOND = 1000, GRACE_TICKS = 200 };

static const double GRACE_TICK_SECONDS = 0.01;

struct sn_link {
    int socket; /* or -1 */
    pid_t id;   /* of the worker, in the parent, until it has ended */
    sn_buffer incoming, outgoing;
    size_t taken; /* of the incoming bytes */
    bool has_ended;
};

/* The thread that watches the parent outlasts every arena, and a process has one parent. */
static atomic_bool worker_is_writing;

static sn_link *new_link(sn_arena *arena, int socket) {
    sn_link *link = SN_NEW(arena, sn_link);
    *link = (sn_link){socket, .incoming.arena = arena, .outgoing.arena = arena};
    return link;
}

static bool has_hung_up(int socket, int wait_ms) {
    int ready = 0;
    do
        ready = poll(&(struct pollfd){socket}, 1, wait_ms);
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

sn_link_end sn_link_close(sn_link *link, double patience) {
    if (link->id && patience > 0 && shutdown(link->socket, SHUT_WR) == 0)
        has_hung_up(link->socket, (int)(patience * MS_PER_SECOND));
    if (link->id) kill(-link->id, SIGKILL); /* before the wait, after which the number could be another's */
    int status = sn_wait_for(link->id);
    if (link->socket >= 0) close(link->socket);
    link->id = 0;
    link->socket = -1;
    return WIFSIGNALED(status) ? (sn_link_end){true, WTERMSIG(status)} : (sn_link_end){false, WEXITSTATUS(status)};
}

static void release_worker(void *link) {
    sn_link_close(link, 0);
}

sn_link *sn_link_start(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_link *link = new_link(arena, -1);
    sn_arena_defer(arena, release_worker, link);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        sn_fail_with_errno(err, words[0], "run it");
        return NULL;
    }
    link->socket = ends[0];
    link->id = sn_spawn(arena, &(sn_invocation){words}, (int[]){ends[1], STDERR_FILENO, STDERR_FILENO}, true);
    if (!link->id) sn_fail_with_errno(err, words[0], "run it");
    close(ends[1]);
    return link->id ? link : NULL;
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

sn_link *sn_link_to_parent(sn_arena *arena, sn_error *err) {
    int type = 0;
    pthread_t thread;
    if (getpgrp() != getpid() || getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0) {
        sn_error_set(err, SN_ERR_USAGE, "only a batch can start a worker");
        return NULL;
    }
    if (pthread_create(&thread, NULL, watch_parent, NULL) != 0) {
        sn_error_set(err, SN_ERR_LIMIT, "the system has no thread for another worker");
        return NULL;
    }
    pthread_detach(thread);
    signal(SIGTTOU, SIG_IGN); /* the terminal takes its group for a job in the background */
    sn_arena_defer(arena, release_parent, NULL);
    return new_link(arena, STDIN_FILENO);
}

void sn_link_set_writing(sn_link *link, bool is_writing) {
    (void)link;
    worker_is_writing = is_writing;
}

int sn_link_process_id(const sn_link *link) {
    return link->id;
}

bool sn_link_send(sn_link *link, sn_bytes message) {
    sn_buffer *out = &link->outgoing;
    out->size = 0;
    sn_buffer_add(out, &message.size, sizeof message.size);
    sn_buffer_add(out, message.data, message.size);
    for (size_t sent = 0; sent < out->size;) {
        ssize_t count = send(link->socket, out->data + sent, out->size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) sent += (size_t)count;
    }
    return true;
}

static bool peek(const sn_link *link, sn_bytes *message) {
    size_t left = link->incoming.size - link->taken, size = 0;
    if (left < sizeof size) return false;
    memcpy(&size, link->incoming.data + link->taken, sizeof size);
    *message = (sn_bytes){link->incoming.data + link->taken + sizeof size, size};
    return size <= left - sizeof size;
}

static void read_more(sn_link *link) {
    sn_buffer *in = &link->incoming;
    if (link->taken > 0) memmove(in->data, in->data + link->taken, in->size - link->taken);
    in->size -= link->taken;
    link->taken = 0;
    ssize_t count = read(link->socket, sn_buffer_extend(in, CHUNK_BYTES), CHUNK_BYTES);
    in->size -= CHUNK_BYTES - (size_t)SN_MAX(count, 0);
    link->has_ended = count == 0 || (count < 0 && errno != EINTR);
}

bool sn_link_has_news(const sn_link *link) {
    sn_bytes message;
    return link->has_ended || peek(link, &message);
}

bool sn_link_receive(sn_link *link, sn_bytes *message) {
    while (!sn_link_has_news(link))
        read_more(link);
    if (!peek(link, message)) return false;
    link->taken += sizeof message->size + message->size;
    return true;
}

void sn_links_wait(sn_arena *arena, sn_link *const *links, int count, double seconds) {
    sn_arena *scratch = sn_arena_child(arena);
    struct pollfd *sockets = SN_ARRAY(scratch, struct pollfd, count);
    for (int i = 0; i < count; i++) {
        sockets[i] = (struct pollfd){links[i] ? links[i]->socket : -1, POLLIN};
        if (links[i] && sn_link_has_news(links[i])) seconds = 0;
    }
    if (poll(sockets, (nfds_t)count, (int)(seconds * MS_PER_SECOND)) > 0)
        for (int i = 0; i < count; i++)
            if (links[i] && sockets[i].revents) read_more(links[i]);
    sn_arena_free(scratch);
}
