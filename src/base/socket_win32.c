#include "base/socket.h"

#include "base/win32.h"

static void end_sockets(void *unused) {
    (void)unused;
    WSACleanup();
}

void sn_sockets_begin(sn_arena *arena) {
    WSADATA facts;
    if (WSAStartup(MAKEWORD(2, 2), &facts) == 0) sn_arena_defer(arena, end_sockets, NULL);
}

sn_handle sn_socket_open(int family) {
    return (sn_handle)WSASocketW(family, SOCK_DGRAM, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

void sn_socket_close(sn_handle socket) {
    closesocket((SOCKET)socket);
}

bool sn_socket_make_listener(sn_handle socket) {
    setsockopt((SOCKET)socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(BOOL){TRUE}, sizeof(BOOL));
    return ioctlsocket((SOCKET)socket, (long)FIONBIO, &(u_long){1}) == 0;
}

void sn_socket_wait(sn_handle socket, int milliseconds) {
    WSAPoll(&(WSAPOLLFD){(SOCKET)socket, POLLRDNORM}, 1, milliseconds);
}

bool sn_socket_had_nothing(void) {
    return WSAGetLastError() == WSAEWOULDBLOCK;
}

bool sn_socket_port_was_taken(void) {
    return WSAGetLastError() == WSAEADDRINUSE || WSAGetLastError() == WSAEACCES;
}

sn_reason sn_lookup_reason(int status) {
    SetLastError((DWORD)status);
    return sn_last_reason();
}
