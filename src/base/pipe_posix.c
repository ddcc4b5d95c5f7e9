#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BULK_BYTES = 1 << 20, MS_PER_SECOND = 1000 };

/* One can write to a socket without raising SIGPIPE, but a pipe is quicker. */
bool sn_pipe_open(sn_pipe_kind kind, sn_handle *ours, sn_handle *theirs) {
    int ends[2] = {SN_NO_HANDLE, SN_NO_HANDLE};
    bool is_socket = kind == SN_PIPE_TO_OFFER || kind == SN_PIPE_TO_TALK;
    bool is_open = (is_socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC)) == 0;
    *ours = ends[kind == SN_PIPE_TO_SEND];
    *theirs = ends[kind != SN_PIPE_TO_SEND];
#ifdef F_SETPIPE_SZ
    if (is_open && kind == SN_PIPE_TO_SEND) fcntl(*ours, F_SETPIPE_SZ, BULK_BYTES); /* fewer turns between the two */
#endif
    return is_open && (kind != SN_PIPE_TO_TAKE || fcntl(*ours, F_SETFL, O_NONBLOCK) == 0);
}

static int after_failure(void) {
    return errno == EAGAIN || errno == EINTR ? 0 : SN_NONE;
}

int sn_pipe_take(sn_handle pipe, uint8_t *data, int size) {
    ssize_t count = recv(pipe, data, (size_t)size, MSG_DONTWAIT);
    if (count < 0 && errno == ENOTSOCK) count = read(pipe, data, (size_t)size);
    return count > 0 ? (int)count : count == 0 ? SN_NONE : after_failure();
}

int sn_pipe_offer(sn_handle pipe, sn_bytes bytes) {
    ssize_t count = send(pipe, bytes.data, SN_MIN(bytes.size, INT_MAX), MSG_DONTWAIT | MSG_NOSIGNAL);
    return count >= 0 ? (int)count : after_failure();
}

/* How SIGPIPE is handled belongs to whoever loaded us. */
bool sn_pipe_send(sn_handle pipe, sn_bytes bytes) {
    sigset_t broken_pipe, earlier;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &earlier);
    bool written = sn_write_all(pipe, bytes);
    if (!written) sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return written;
}

void sn_pipes_wait(sn_arena *arena, sn_pipe_watch *watches, int count, double seconds) {
    sn_arena *scratch = sn_arena_child(arena);
    struct pollfd *ends = SN_ARRAY(scratch, struct pollfd, count);
    for (int i = 0; i < count; i++)
        ends[i] = (struct pollfd){watches[i].pipe, watches[i].is_offering ? POLLOUT : POLLIN};
    poll(ends, (nfds_t)count, (int)(seconds * MS_PER_SECOND));
    for (int i = 0; i < count; i++)
        watches[i].is_ready = ends[i].revents != 0;
    sn_arena_free(scratch);
}
