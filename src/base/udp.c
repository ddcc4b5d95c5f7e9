#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/udp.h"

#include "base/socket.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_PACKET = 65536, QUEUE_SIZE = 8 << 20, LONGEST_WAIT_MS = 1000000 };

struct sn_udp {
    sn_handle socket;
    int port;
    const char *name;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address;
    socklen_t address_size;
    uint8_t packet[LONGEST_PACKET];
};

static void close_socket(void *resource) {
    const sn_udp *udp = resource;
    if (udp->socket != SN_NO_HANDLE) sn_socket_close(udp->socket);
}

static void set_name(sn_arena *arena, sn_udp *udp, const char *host, int port) {
    udp->port = port;
    udp->name =
        strchr(host, ':') ? sn_text_format(arena, "[%s]:%d", host, port) : sn_text_format(arena, "%s:%d", host, port);
}

/* Capture programs speak IPv4, so of a name's addresses such a one comes first. */
static bool resolve(sn_udp *udp, const char *host, const char *port, sn_error *err) {
    struct addrinfo *found, hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0)
        return sn_fail(err, SN_ERR_FILE, "cannot find the host \"%s\": %s", host, sn_lookup_reason(status).text);
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *each = found->ai_next; each; each = each->ai_next)
        if (each->ai_family == AF_INET && chosen->ai_family != AF_INET) chosen = each;
    udp->address_size = (socklen_t)SN_MIN(chosen->ai_addrlen, sizeof udp->address);
    memcpy(&udp->address, chosen->ai_addr, udp->address_size);
    freeaddrinfo(found);
    return true;
}

sn_udp *sn_udp_aim(sn_arena *arena, const char *host, int port, sn_error *err) {
    sn_udp *udp = SN_NEW(arena, sn_udp);
    udp->socket = SN_NO_HANDLE;
    sn_sockets_begin(arena);
    sn_arena_defer(arena, close_socket, udp);
    set_name(arena, udp, host, port);
    if (!resolve(udp, host, sn_text_format(arena, "%d", port), err)) return NULL;
    udp->socket = sn_socket_open(udp->address.any.sa_family);
    if (udp->socket != SN_NO_HANDLE) return udp;
    sn_error_set(err, SN_ERR_FILE, "cannot open a socket for %s: %s", udp->name, sn_last_reason().text);
    return NULL;
}

static bool bind_socket(sn_udp *udp, sn_error *err) {
    /* The system may grant less, which only matters if the program is held up for long. */
    setsockopt(udp->socket, SOL_SOCKET, SO_RCVBUF, (const char *)&(int){QUEUE_SIZE}, sizeof(int));
    if (sn_socket_make_listener(udp->socket) && bind(udp->socket, &udp->address.any, udp->address_size) == 0 &&
        getsockname(udp->socket, &udp->address.any, &udp->address_size) == 0)
        return true;
    return sn_fail(err, SN_ERR_FILE, "cannot listen on %s: %s", udp->name,
                   sn_socket_port_was_taken() ? "another program is using that port; close it, or choose another port"
                                              : sn_last_reason().text);
}

sn_udp *sn_udp_listen(sn_arena *arena, const char *host, int port, sn_error *err) {
    sn_udp *udp = sn_udp_aim(arena, host, port, err);
    if (!udp || !bind_socket(udp, err)) return NULL;
    bool is_v4 = udp->address.any.sa_family == AF_INET;
    set_name(arena, udp, host, ntohs(is_v4 ? udp->address.v4.sin_port : udp->address.v6.sin6_port));
    return udp;
}

const char *sn_udp_address(const sn_udp *udp) {
    return udp->name;
}

int sn_udp_port(const sn_udp *udp) {
    return udp->port;
}

bool sn_udp_receive(sn_udp *udp, double seconds, sn_bytes *out, sn_error *err) {
    *out = (sn_bytes){0};
    if (seconds > 0) sn_socket_wait(udp->socket, (int)fmin(ceil(seconds * 1000), LONGEST_WAIT_MS));
    int64_t size = recv(udp->socket, (char *)udp->packet, sizeof udp->packet, 0);
    if (size >= 0) *out = (sn_bytes){udp->packet, (size_t)size};
    return size >= 0 || sn_socket_had_nothing() ||
           sn_fail(err, SN_ERR_FILE, "cannot receive on %s: %s", udp->name, sn_last_reason().text);
}

bool sn_udp_send(sn_udp *udp, sn_bytes packet, sn_error *err) {
    return sendto(udp->socket, (const char *)packet.data, (int)packet.size, 0, &udp->address.any, udp->address_size) >=
               0 ||
           sn_fail(err, SN_ERR_FILE, "cannot send to %s: %s", udp->name, sn_last_reason().text);
}
