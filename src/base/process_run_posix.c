/* Runs a program to its end, and captures what it prints. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/clock.h"
#include "base/file.h"
#include "base/posix.h"
#include "base/spawn_posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, CHUNK_BYTES = 1 << 16, TICK_MS = 20, MOST_LAST_CHUNKS = 16 };

typedef struct running_program {
    pid_t id;                                     /* 0 unless it is running */
    int ours[STREAM_COUNT], theirs[STREAM_COUNT]; /* the ends of each stream; -1 once closed */
    sn_bytes unsent;
    sn_buffer printed[STREAM_COUNT];
} running_program;

static void close_end(int *end) {
    if (*end >= 0) close(*end);
    *end = -1;
}

static void release(void *resource) {
    running_program *run = resource;
    if (run->id) kill(run->id, SIGKILL);
    sn_wait_for(run->id);
    run->id = 0;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        close_end(&run->ours[stream]);
        close_end(&run->theirs[stream]);
    }
}

/* Its input is a socket, to which one can write without raising SIGPIPE. */
static bool start(sn_arena *arena, const sn_invocation *program, running_program *run) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        int ends[2];
        if (stream == STDIN_FILENO ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC))
            return false;
        run->ours[stream] = ends[0];
        run->theirs[stream] = ends[1];
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
    run->id = sn_spawn(arena, program, run->theirs, false);
    for (int stream = 0; stream < STREAM_COUNT && run->id; stream++)
        close_end(&run->theirs[stream]);
    return run->id != 0;
}

static void send_input(running_program *run) {
    ssize_t count = run->unsent.size ? send(run->ours[0], run->unsent.data, run->unsent.size, MSG_NOSIGNAL) : 0;
    if (count > 0) run->unsent = (sn_bytes){run->unsent.data + count, run->unsent.size - (size_t)count};
    if (run->unsent.size == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) close_end(&run->ours[0]);
}

static void receive(running_program *run, int stream) {
    uint8_t chunk[CHUNK_BYTES];
    ssize_t count = read(run->ours[stream], chunk, sizeof chunk);
    if (count > 0)
        sn_buffer_add(&run->printed[stream], chunk, (size_t)count);
    else if (count == 0 || (errno != EAGAIN && errno != EINTR))
        close_end(&run->ours[stream]);
}

/* Returns whether any stream was ready. */
static bool exchange(running_program *run, int wait_ms) {
    struct pollfd ready[] = {{run->ours[0], POLLOUT}, {run->ours[1], POLLIN}, {run->ours[2], POLLIN}};
    if (poll(ready, STREAM_COUNT, wait_ms) <= 0) return false;
    if (ready[0].revents) send_input(run);
    for (int stream = STDOUT_FILENO; stream < STREAM_COUNT; stream++)
        if (ready[stream].revents) receive(run, stream);
    return true;
}

/* Its exit ends the wait, not the end of its output, which a server that it has started may hold open. */
static bool follow(const sn_invocation *program, running_program *run, int *status, sn_error *err) {
    double started = sn_clock_seconds();
    while (waitpid(run->id, status, WNOHANG) == 0) {
        if (program->wants_to_stop && program->wants_to_stop(program->self))
            return sn_fail(err, SN_ERR_CANCELLED, "%s was stopped", program->words[0]);
        if (program->timeout > 0 && sn_clock_seconds() - started > program->timeout)
            return sn_fail(err, SN_ERR_LIMIT, "%s took longer than %g s", program->words[0], program->timeout);
        bool is_ending = run->ours[STDOUT_FILENO] < 0 && run->ours[STDERR_FILENO] < 0;
        exchange(run, is_ending ? 1 : TICK_MS);
    }
    run->id = 0;
    for (int chunk = 0; chunk < MOST_LAST_CHUNKS && exchange(run, 0); chunk++)
        continue;
    return true;
}

static sn_bytes terminated(sn_buffer *buffer) {
    return (sn_bytes){(const uint8_t *)sn_buffer_text(buffer), buffer->size};
}

static const char *last_words(sn_arena *arena, const sn_invocation_result *result) {
    return sn_last_words(arena, result->errors.size ? result->errors : result->output);
}

bool sn_process_run(sn_arena *arena, const sn_invocation *program, sn_invocation_result *out, sn_error *err) {
    running_program *run = SN_NEW(arena, running_program);
    *run = (running_program){0, {-1, -1, -1}, {-1, -1, -1}, program->input, {{arena}, {arena}, {arena}}};
    sn_arena_defer(arena, release, run);
    int status = 0;
    bool ended = (start(arena, program, run) || sn_fail_with_errno(err, program->words[0], "run it")) &&
                 follow(program, run, &status, err);
    release(run);
    *out = (sn_invocation_result){ended && WIFEXITED(status) ? WEXITSTATUS(status) : SN_NONE,
                                  terminated(&run->printed[STDOUT_FILENO]), terminated(&run->printed[STDERR_FILENO])};
    if (!ended || !WIFSIGNALED(status)) return ended;
    return sn_fail(err, SN_ERR_FILE, "%s was ended by signal %d%s", program->words[0], WTERMSIG(status),
                   last_words(arena, out));
}

bool sn_process_check(sn_arena *arena, const sn_invocation *program, sn_invocation_result *out, sn_error *err) {
    if (!sn_process_run(arena, program, out, err)) return false;
    return out->status == 0 || sn_fail(err, SN_ERR_FILE, "%s failed with status %d%s", program->words[0], out->status,
                                       last_words(arena, out));
}

const char *sn_own_executable(sn_arena *arena) {
    return sn_file_resolve(arena, "/proc/self/exe");
}
