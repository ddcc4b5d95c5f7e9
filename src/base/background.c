#include "base/background.h"

#include "base/pipe.h"
#include "base/spawn.h"

enum { STREAMS = 2, CHUNKS_AT_ONCE = 64 };

struct sn_background {
    sn_child child;
    sn_handle *pipes;
    sn_ending ending;
};

static void finish(void *resource) {
    sn_background *program = resource;
    sn_child_kill(&program->child); /* before the wait, after which the number could be another's */
    if (program->child.id) program->ending = sn_child_reap(&program->child);
}

sn_background *sn_background_start(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_background *program = SN_NEW(arena, sn_background);
    program->pipes = sn_handles_new(arena, STREAMS);
    sn_arena_defer(arena, finish, program);
    sn_handle *theirs = sn_handles_new(arena, 1 + STREAMS);
    bool is_going = true;
    for (int i = 0; i < STREAMS && is_going; i++)
        is_going = sn_pipe_open(SN_PIPE_TO_TAKE, &program->pipes[i], &theirs[1 + i]) ||
                   sn_fail_with_reason(err, words[0], "run it");
    is_going = is_going && sn_spawn(arena, &(sn_invocation){words}, theirs, true, &program->child, err);
    sn_handles_close(theirs, 1 + STREAMS);
    return is_going ? program : NULL;
}

static void drain(sn_handle pipe, sn_buffer *out) {
    for (int i = 0; i < CHUNKS_AT_ONCE && sn_pipe_take_into(pipe, out) > 0; i++)
        continue;
}

bool sn_background_listen(sn_background *program, sn_buffer *output, sn_buffer *errors) {
    if (program->child.id && sn_child_has_ended(&program->child)) finish(program);
    drain(program->pipes[0], output);
    drain(program->pipes[1], errors);
    return program->child.id != 0;
}

bool sn_background_passed(const sn_background *program) {
    return program->ending.code == 0;
}

void sn_background_stop(const sn_background *program, bool by_force) {
    if (by_force)
        sn_child_kill(&program->child);
    else if (program->child.id)
        sn_child_interrupt(&program->child);
}
