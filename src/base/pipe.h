/* Pipes to and from other programs. Writing to one whose reader has gone fails, and raises no signal. */
#pragma once

#include "base/system.h"

typedef enum sn_pipe_kind {
    SN_PIPE_TO_TAKE,  /* from the program */
    SN_PIPE_TO_OFFER, /* to it, a piece at a time */
    SN_PIPE_TO_SEND,  /* to it, in bulk */
    SN_PIPE_TO_TALK,  /* both ends take and send */
} sn_pipe_kind;

/* The caller closes both ends, even after a failure. */
bool sn_pipe_open(sn_pipe_kind kind, sn_handle *ours, sn_handle *theirs);

/* These two never wait. They return how many bytes have moved, or SN_NONE if the other end is closed. */
int sn_pipe_take(sn_handle pipe, uint8_t *data, int size);
int sn_pipe_offer(sn_handle pipe, sn_bytes bytes);

/* Waits until all has gone. */
bool sn_pipe_send(sn_handle pipe, sn_bytes bytes);

typedef struct sn_pipe_watch {
    sn_handle pipe; /* or SN_NO_HANDLE */
    bool is_offering;
    bool is_ready; /* the answer: it is worth a try */
} sn_pipe_watch;

/* Until one of them is ready, or for `seconds`. It may return early. */
void sn_pipes_wait(sn_arena *arena, sn_pipe_watch *watches, int count, double seconds);

/* Adds what has come, up to a limit. Returns as sn_pipe_take does. */
static inline int sn_pipe_take_into(sn_handle pipe, sn_buffer *out) {
    uint8_t chunk[1 << 14];
    int count = sn_pipe_take(pipe, chunk, sizeof chunk);
    if (count > 0) sn_buffer_add(out, chunk, (size_t)count);
    return count;
}
