/* A message is its size, then its bytes. */
#include "base/link.h"

#include "base/link_system.h"
#include "base/pipe.h"

#include <string.h>

static const double LONG_WAIT_SECONDS = 60;

struct sn_link {
    sn_handle pipe;
    sn_child worker; /* in the parent, until it has ended */
    sn_buffer incoming, outgoing;
    size_t taken; /* of the incoming bytes */
    bool has_ended;
};

static sn_link *new_link(sn_arena *arena, sn_handle pipe) {
    sn_link *link = SN_NEW(arena, sn_link);
    *link = (sn_link){pipe, .incoming.arena = arena, .outgoing.arena = arena};
    return link;
}

sn_ending sn_link_close(sn_link *link, double patience) {
    if (link->worker.id && patience > 0) sn_hang_up(&link->pipe, &link->worker, patience);
    sn_child_kill(&link->worker); /* before the wait, after which the number could be another's */
    sn_ending ending = sn_child_reap(&link->worker);
    sn_close(&link->pipe);
    return ending;
}

static void release_worker(void *link) {
    sn_link_close(link, 0);
}

sn_link *sn_link_start(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_link *link = new_link(arena, SN_NO_HANDLE);
    sn_arena_defer(arena, release_worker, link);
    sn_handle *theirs = sn_handles_new(arena, 1), errors = sn_error_stream();
    bool has_started =
        (sn_pipe_open(SN_PIPE_TO_TALK, &link->pipe, theirs) || sn_fail_with_reason(err, words[0], "run it")) &&
        sn_spawn(arena, &(sn_invocation){words}, (sn_handle[]){*theirs, errors, errors}, true, &link->worker, err);
    sn_close(theirs);
    return has_started ? link : NULL;
}

sn_link *sn_link_to_parent(sn_arena *arena, sn_error *err) {
    sn_handle pipe = sn_bind_to_parent(arena, err);
    return pipe == SN_NO_HANDLE ? NULL : new_link(arena, pipe);
}

void sn_link_set_writing(sn_link *link, bool is_writing) {
    (void)link;
    sn_hold_group(is_writing);
}

int sn_link_process_id(const sn_link *link) {
    return link->worker.id;
}

bool sn_link_send(sn_link *link, sn_bytes message) {
    sn_buffer *out = &link->outgoing;
    out->size = 0;
    sn_buffer_add(out, &message.size, sizeof message.size);
    sn_buffer_add(out, message.data, message.size);
    return sn_pipe_send(link->pipe, sn_buffer_bytes(out));
}

static bool peek(const sn_link *link, sn_bytes *message) {
    size_t left = link->incoming.size - link->taken, size = 0;
    if (left < sizeof size) return false;
    memcpy(&size, link->incoming.data + link->taken, sizeof size);
    *message = (sn_bytes){link->incoming.data + link->taken + sizeof size, size};
    return size <= left - sizeof size;
}

static void take_more(sn_link *link, bool worker_is_gone) {
    sn_buffer *in = &link->incoming;
    if (link->taken > 0) memmove(in->data, in->data + link->taken, in->size - link->taken);
    in->size -= link->taken;
    link->taken = 0;
    int count = sn_pipe_take_into(link->pipe, in);
    link->has_ended = count == SN_NONE || (count == 0 && worker_is_gone);
}

bool sn_link_has_news(const sn_link *link) {
    sn_bytes message;
    return link->has_ended || link->pipe == SN_NO_HANDLE || peek(link, &message);
}

bool sn_link_receive(sn_link *link, sn_bytes *message) {
    while (!sn_link_has_news(link))
        sn_links_wait(link->incoming.arena, &link, 1, LONG_WAIT_SECONDS);
    if (!peek(link, message)) return false;
    link->taken += sizeof message->size + message->size;
    return true;
}

void sn_links_wait(sn_arena *arena, sn_link *const *links, int count, double seconds) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_pipe_watch *watches = SN_ARRAY(scratch, sn_pipe_watch, count);
    for (int i = 0; i < count; i++) {
        watches[i].pipe = links[i] ? links[i]->pipe : SN_NO_HANDLE;
        if (links[i] && sn_link_has_news(links[i])) seconds = 0;
    }
    sn_pipes_wait(scratch, watches, count, seconds);
    bool is_quiet = true;
    for (int i = 0; i < count; i++)
        is_quiet &= !watches[i].is_ready;
    for (int i = 0; i < count; i++) {
        if (!links[i]) continue;
        /* What a dead worker has started may keep its end of the pipe open. */
        bool is_gone = is_quiet && links[i]->worker.id && sn_child_has_ended(&links[i]->worker);
        if (watches[i].is_ready || is_gone) take_more(links[i], is_gone);
    }
    sn_arena_free(scratch);
}
