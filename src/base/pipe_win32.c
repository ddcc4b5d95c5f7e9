/* Only a named pipe can be waited for, so each is one, with a name that nobody else can take or foresee. */
#include "base/pipe.h"

#include "base/desktop.h"
#include "base/win32.h"

#include <inttypes.h>
#include <stdio.h>

enum { PIPE_BYTES = 1 << 20, OFFER_BYTES = 1 << 12 };

bool sn_pipe_open(sn_pipe_kind kind, sn_handle *ours, sn_handle *theirs) {
    /* Some programs ask for the attributes of their streams, or set them. */
    static const struct {
        DWORD our_mode, waiting, their_access, their_flags;
    } ways[] = {[SN_PIPE_TO_TAKE] = {PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED, PIPE_WAIT,
                                     GENERIC_WRITE | FILE_READ_ATTRIBUTES},
                [SN_PIPE_TO_OFFER] = {PIPE_ACCESS_OUTBOUND, PIPE_NOWAIT, GENERIC_READ | FILE_WRITE_ATTRIBUTES},
                [SN_PIPE_TO_SEND] = {PIPE_ACCESS_OUTBOUND | FILE_FLAG_OVERLAPPED, PIPE_WAIT,
                                     GENERIC_READ | FILE_WRITE_ATTRIBUTES},
                [SN_PIPE_TO_TALK] = {PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED, PIPE_WAIT, GENERIC_READ | GENERIC_WRITE,
                                     FILE_FLAG_OVERLAPPED}};
    *ours = *theirs = SN_NO_HANDLE;
    uint64_t secret[2];
    sn_error unused;
    if (!sn_secret_bytes(secret, sizeof secret, &unused)) return false;
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\sinew-%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
    *ours = sn_handle_of(CreateNamedPipeA(name, ways[kind].our_mode | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                          ways[kind].waiting | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0,
                                          NULL));
    if (*ours == SN_NO_HANDLE) return false;
    *theirs =
        sn_handle_of(CreateFileA(name, ways[kind].their_access, 0, NULL, OPEN_EXISTING, ways[kind].their_flags, NULL));
    return *theirs != SN_NO_HANDLE;
}

/* One thread uses a pipe, for one transfer at a time, so its own handle can signal the end. */
static int finish(sn_handle pipe, OVERLAPPED *transfer, bool is_done) {
    DWORD count = 0;
    if (!is_done && GetLastError() != ERROR_IO_PENDING) return SN_NONE;
    return GetOverlappedResult(sn_native(pipe), transfer, &count, TRUE) ? (int)count : SN_NONE;
}

int sn_pipe_take(sn_handle pipe, uint8_t *data, int size) {
    DWORD waiting = 0;
    if (!PeekNamedPipe(sn_native(pipe), NULL, 0, NULL, &waiting, NULL)) return SN_NONE;
    if (waiting == 0) return 0;
    OVERLAPPED transfer = {0};
    return finish(pipe, &transfer, ReadFile(sn_native(pipe), data, SN_MIN(waiting, (DWORD)size), NULL, &transfer));
}

/* In small pieces, since one that does not fit whole is not begun. */
int sn_pipe_offer(sn_handle pipe, sn_bytes bytes) {
    DWORD count = 1;
    size_t sent = 0;
    for (; count > 0 && sent < SN_MIN(bytes.size, PIPE_BYTES); sent += count)
        if (!WriteFile(sn_native(pipe), bytes.data + sent, (DWORD)SN_MIN(bytes.size - sent, OFFER_BYTES), &count, NULL))
            return SN_NONE;
    return (int)sent;
}

bool sn_pipe_send(sn_handle pipe, sn_bytes bytes) {
    for (size_t sent = 0; sent < bytes.size;) {
        OVERLAPPED transfer = {0};
        DWORD size = (DWORD)SN_MIN(bytes.size - sent, PIPE_BYTES);
        int count = finish(pipe, &transfer, WriteFile(sn_native(pipe), bytes.data + sent, size, NULL, &transfer));
        if (count == SN_NONE) return false;
        sent += (size_t)count;
    }
    return true;
}

/* A read of no bytes ends when there are some. All share one event, since a wait takes only 64 handles. A pipe that is
 * being offered to has no such sign, so it is always worth a try. */
void sn_pipes_wait(sn_arena *arena, sn_pipe_watch *watches, int count, double seconds) {
    sn_arena *scratch = sn_arena_child(arena);
    OVERLAPPED *reads = SN_ARRAY(scratch, OVERLAPPED, count);
    sn_handle event = sn_handle_of(CreateEventW(NULL, TRUE, FALSE, NULL));
    uint8_t nothing = 0;
    for (int i = 0; i < count; i++) {
        watches[i].is_ready = watches[i].pipe != SN_NO_HANDLE;
        if (!watches[i].is_ready || watches[i].is_offering || event == SN_NO_HANDLE) continue;
        reads[i].hEvent = sn_native(event);
        watches[i].is_ready =
            ReadFile(sn_native(watches[i].pipe), &nothing, 0, NULL, &reads[i]) || GetLastError() != ERROR_IO_PENDING;
        if (watches[i].is_ready) reads[i].hEvent = NULL;
        if (watches[i].is_ready) seconds = 0;
    }
    /* Each read has cleared the event as it began, so an earlier one may have ended unseen. */
    for (int i = 0; i < count; i++)
        if (reads[i].hEvent && HasOverlappedIoCompleted(&reads[i])) seconds = 0;
    if (event != SN_NO_HANDLE) WaitForSingleObject(sn_native(event), sn_milliseconds(seconds));
    for (int i = 0; i < count; i++) {
        if (!reads[i].hEvent) continue;
        DWORD unused = 0;
        watches[i].is_ready = HasOverlappedIoCompleted(&reads[i]);
        if (!watches[i].is_ready) CancelIoEx(sn_native(watches[i].pipe), &reads[i]);
        while (!GetOverlappedResult(sn_native(watches[i].pipe), &reads[i], &unused, FALSE) &&
               GetLastError() == ERROR_IO_INCOMPLETE)
            SwitchToThread();
    }
    sn_close(&event);
    sn_arena_free(scratch);
}
