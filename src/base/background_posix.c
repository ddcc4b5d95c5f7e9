#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/background.h"

#include "base/posix.h"
#include "base/spawn_posix.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 2, CHUNK_BYTES = 1 << 14, CHUNKS_AT_ONCE = 64 };

struct sn_background {
    pid_t id; /* also its group's; 0 once it has ended */
    int streams[STREAMS];
    int status;
};

static void finish(sn_background *program) {
    sn_background_stop(program, true); /* before the wait, after which the number could be another's */
    if (program->id) program->status = sn_wait_for(program->id);
    program->id = 0;
}

static void release(void *resource) {
    sn_background *program = resource;
    finish(program);
    for (int i = 0; i < STREAMS; i++)
        if (program->streams[i] >= 0) close(program->streams[i]);
}

sn_background *sn_background_start(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_background *program = SN_NEW(arena, sn_background);
    *program = (sn_background){.streams = {-1, -1}};
    sn_arena_defer(arena, release, program);
    int theirs[1 + STREAMS] = {open("/dev/null", O_RDONLY | O_CLOEXEC), -1, -1};
    bool is_open = theirs[0] >= 0;
    for (int i = 0; i < STREAMS && is_open; i++) {
        int ends[2] = {-1, -1};
        is_open = pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
        program->streams[i] = ends[0];
        theirs[1 + i] = ends[1];
    }
    if (is_open) program->id = sn_spawn(arena, &(sn_invocation){words}, theirs, true);
    if (!program->id) sn_fail_with_errno(err, words[0], "run it");
    for (int i = 0; i < SN_COUNT(theirs); i++)
        if (theirs[i] >= 0) close(theirs[i]);
    return program->id ? program : NULL;
}

static void drain(int stream, sn_buffer *out) {
    uint8_t chunk[CHUNK_BYTES];
    for (int i = 0; i < CHUNKS_AT_ONCE; i++) {
        ssize_t count = read(stream, chunk, sizeof chunk);
        if (count <= 0) return;
        sn_buffer_add(out, chunk, (size_t)count);
    }
}

bool sn_background_listen(sn_background *program, sn_buffer *output, sn_buffer *errors) {
    siginfo_t end = {0};
    if (program->id && (waitid(P_PID, (id_t)program->id, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0))
        finish(program);
    drain(program->streams[0], output);
    drain(program->streams[1], errors);
    return program->id != 0;
}

bool sn_background_passed(const sn_background *program) {
    return WIFEXITED(program->status) && WEXITSTATUS(program->status) == 0;
}

void sn_background_stop(const sn_background *program, bool by_force) {
    if (program->id) kill(by_force ? -program->id : program->id, by_force ? SIGKILL : SIGTERM);
}
