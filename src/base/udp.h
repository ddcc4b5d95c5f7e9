/* Datagram sockets. Each is closed with its arena. Hosts are names, or IPv4 or IPv6 addresses. */
#pragma once

#include "base/buffer.h"

typedef struct sn_udp sn_udp;

/* With port 0 the system picks a free one. */
sn_udp *sn_udp_listen(sn_arena *arena, const char *host, int port, sn_error *err);
sn_udp *sn_udp_aim(sn_arena *arena, const char *host, int port, sn_error *err);

/* "127.0.0.1:39539": where it listens, or where it sends. */
const char *sn_udp_address(const sn_udp *udp);
int sn_udp_port(const sn_udp *udp);

/* Waits at most that long, and less after a signal. The data is NULL if nothing came, and lasts until the next call. */
bool sn_udp_receive(sn_udp *udp, double seconds, sn_bytes *out, sn_error *err);

/* It cannot tell whether anything listens. */
bool sn_udp_send(sn_udp *udp, sn_bytes packet, sn_error *err);
