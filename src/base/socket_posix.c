#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>

void sn_sockets_begin(sn_arena *arena) {
    (void)arena;
}

sn_handle sn_socket_open(int family) {
    return socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
}

void sn_socket_close(sn_handle socket) {
    sn_close(&socket);
}

bool sn_socket_make_listener(sn_handle socket) {
    return fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

void sn_socket_wait(sn_handle socket, int milliseconds) {
    poll(&(struct pollfd){socket, POLLIN}, 1, milliseconds);
}

bool sn_socket_had_nothing(void) {
    return errno == EAGAIN || errno == EINTR;
}

bool sn_socket_port_was_taken(void) {
    return errno == EADDRINUSE;
}

sn_reason sn_lookup_reason(int status) {
    sn_reason reason;
    snprintf(reason.text, sizeof reason.text, "%s", gai_strerror(status));
    return reason;
}
