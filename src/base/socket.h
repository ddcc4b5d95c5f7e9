/* What udp.c asks of the system, where Winsock differs from the sockets of other systems. */
#pragma once

#include "base/system.h"

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <sys/socket.h>
#endif

/* Call it before any other. It holds until the arena is freed. */
void sn_sockets_begin(sn_arena *arena);

/* One for datagrams, or SN_NO_HANDLE. */
sn_handle sn_socket_open(int family);
void sn_socket_close(sn_handle socket);

/* No other program can then share its port, and receiving never waits. */
bool sn_socket_make_listener(sn_handle socket);

void sn_socket_wait(sn_handle socket, int milliseconds);

/* Of the last failure. */
bool sn_socket_had_nothing(void);
bool sn_socket_port_was_taken(void);

/* For what getaddrinfo has returned. */
sn_reason sn_lookup_reason(int status);
