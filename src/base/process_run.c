/* Runs a program to its end, and captures what it prints. */
#include "base/clock.h"
#include "base/pipe.h"
#include "base/spawn.h"

enum { INPUT, OUTPUT, ERRORS, STREAM_COUNT };
enum { MOST_LAST_CHUNKS = 128 };

static const double TICK_SECONDS = 0.02, LAST_TICK_SECONDS = 0.001;

typedef struct running_program {
    sn_arena *arena;
    sn_child child;
    sn_handle *pipes; /* our end of each stream */
    sn_bytes unsent;
    sn_buffer printed[STREAM_COUNT];
} running_program;

static void release(void *resource) {
    running_program *run = resource;
    sn_child_kill(&run->child);
    sn_child_reap(&run->child);
}

static bool start(const sn_invocation *program, running_program *run, sn_error *err) {
    sn_handle *theirs = sn_handles_new(run->arena, STREAM_COUNT);
    bool is_going = true;
    for (int stream = 0; stream < STREAM_COUNT && is_going; stream++)
        is_going =
            sn_pipe_open(stream == INPUT ? SN_PIPE_TO_OFFER : SN_PIPE_TO_TAKE, &run->pipes[stream], &theirs[stream]) ||
            sn_fail_with_reason(err, program->words[0], "run it");
    is_going = is_going && sn_spawn(run->arena, program, theirs, false, &run->child, err);
    sn_handles_close(theirs, STREAM_COUNT);
    return is_going;
}

static void offer_input(running_program *run) {
    int count = run->unsent.size ? sn_pipe_offer(run->pipes[INPUT], run->unsent) : 0;
    if (count > 0) run->unsent = (sn_bytes){run->unsent.data + count, run->unsent.size - (size_t)count};
    if (run->unsent.size == 0 || count == SN_NONE) sn_close(&run->pipes[INPUT]);
}

/* Returns whether it had printed more. */
static bool exchange(running_program *run, double seconds) {
    if (run->pipes[INPUT] != SN_NO_HANDLE) offer_input(run);
    sn_pipe_watch watches[] = {{run->pipes[INPUT], true}, {run->pipes[OUTPUT]}, {run->pipes[ERRORS]}};
    sn_pipes_wait(run->arena, watches, STREAM_COUNT, seconds);
    for (int stream = OUTPUT; stream < STREAM_COUNT; stream++)
        if (watches[stream].is_ready && sn_pipe_take_into(run->pipes[stream], &run->printed[stream]) == SN_NONE)
            sn_close(&run->pipes[stream]);
    return watches[OUTPUT].is_ready || watches[ERRORS].is_ready;
}

/* Its exit ends the wait, not the end of its output, which a server that it has started may hold open. */
static bool follow(const sn_invocation *program, running_program *run, sn_ending *ending, sn_error *err) {
    double started = sn_clock_seconds();
    while (!sn_child_has_ended(&run->child)) {
        if (program->wants_to_stop && program->wants_to_stop(program->self))
            return sn_fail(err, SN_ERR_CANCELLED, "%s was stopped", program->words[0]);
        if (program->timeout > 0 && sn_clock_seconds() - started > program->timeout)
            return sn_fail(err, SN_ERR_LIMIT, "%s took longer than %g s", program->words[0], program->timeout);
        bool is_ending = run->pipes[OUTPUT] == SN_NO_HANDLE && run->pipes[ERRORS] == SN_NO_HANDLE;
        exchange(run, is_ending ? LAST_TICK_SECONDS : TICK_SECONDS);
    }
    *ending = sn_child_reap(&run->child);
    for (int chunk = 0; chunk < MOST_LAST_CHUNKS && exchange(run, 0); chunk++)
        continue;
    return true;
}

static sn_bytes terminated(sn_buffer *buffer) {
    return (sn_bytes){(const uint8_t *)sn_buffer_text(buffer), buffer->size};
}

static bool fail_with_ending(sn_arena *arena, const sn_invocation *program, sn_ending ending,
                             const sn_invocation_result *result, sn_error *err) {
    return sn_fail_with_ending(arena, program->words[0], ending, result->errors.size ? result->errors : result->output,
                               err);
}

bool sn_process_run(sn_arena *arena, const sn_invocation *program, sn_invocation_result *out, sn_error *err) {
    running_program *run = SN_NEW(arena, running_program);
    *run =
        (running_program){arena, {0}, sn_handles_new(arena, STREAM_COUNT), program->input, {{arena}, {arena}, {arena}}};
    sn_arena_defer(arena, release, run);
    sn_ending ending = {0};
    bool ended = start(program, run, err) && follow(program, run, &ending, err);
    release(run);
    sn_handles_close(run->pipes, STREAM_COUNT);
    *out = (sn_invocation_result){ended && !ending.crashed ? ending.code : SN_NONE, terminated(&run->printed[OUTPUT]),
                                  terminated(&run->printed[ERRORS])};
    return ended && (!ending.crashed || fail_with_ending(arena, program, ending, out, err));
}

bool sn_process_check(sn_arena *arena, const sn_invocation *program, sn_invocation_result *out, sn_error *err) {
    if (!sn_process_run(arena, program, out, err)) return false;
    return out->status == 0 || fail_with_ending(arena, program, (sn_ending){false, out->status}, out, err);
}
