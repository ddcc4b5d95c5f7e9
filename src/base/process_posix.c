#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/process.h"

#include "base/posix.h"
#include "base/spawn_posix.h"
#include "base/spool.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 };

struct sn_process {
    sn_arena *arena;
    const char *path;
    sn_spool *printed;
    pid_t id;  /* 0 unless it is running */
    int input; /* or -1 */
};

sn_text_list sn_executable_places(sn_arena *arena, const char *name) {
    sn_text_list places = {0};
    for (const char *folders = getenv("PATH"); folders && *folders; folders += strspn(folders, ":")) {
        int length = (int)strcspn(folders, ":");
        if (*folders == '/') SN_PUSH(arena, places, sn_text_format(arena, "%.*s/%s", length, folders, name));
        folders += length;
    }
    return places;
}

const char *sn_find_executable(sn_arena *arena, const char *name) {
    sn_text_list places = sn_executable_places(arena, name);
    struct stat status;
    for (int i = 0; i < places.count; i++)
        if (stat(places.items[i], &status) == 0 && S_ISREG(status.st_mode) && access(places.items[i], X_OK) == 0)
            return places.items[i];
    return NULL;
}

static int wait_for_end(sn_process *process) {
    if (process->input >= 0) close(process->input);
    int status = sn_wait_for(process->id);
    process->input = -1;
    process->id = 0;
    return status;
}

static void release(void *resource) {
    sn_process *process = resource;
    if (process->id) kill(process->id, SIGKILL);
    wait_for_end(process);
}

/* Returns an errno value. */
static int spawn(sn_process *process, const char *const *words, int input) {
    int printed = open(sn_spool_path(process->printed), O_WRONLY | O_CLOEXEC);
    if (printed < 0) return errno;
    process->id = sn_spawn(process->arena, &(sn_invocation){words}, (int[]){input, printed, printed}, false);
    int code = errno;
    close(printed);
    return code;
}

static bool connect_and_spawn(sn_process *process, const char *const *words) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
#ifdef F_SETPIPE_SZ
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES); /* fewer turns between the two; it works without */
#endif
    process->input = ends[1];
    int code = spawn(process, words, ends[0]);
    close(ends[0]);
    errno = code;
    return code == 0;
}

sn_process *sn_process_start(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_process *process = SN_NEW(arena, sn_process);
    *process = (sn_process){arena, words[0], sn_spool_new(arena, err), .input = -1};
    if (!process->printed) return NULL;
    sn_arena_defer(arena, release, process);
    return connect_and_spawn(process, words) || sn_fail_with_errno(err, words[0], "run it") ? process : NULL;
}

/* The end of what it printed, on one line. */
static const char *last_words(const sn_process *process) {
    sn_bytes printed;
    sn_error unreadable;
    return sn_spool_content(process->printed, &printed, &unreadable) ? sn_last_words(process->arena, printed) : "";
}

static bool fail_with_status(const sn_process *process, int status, sn_error *err) {
    const char *words = last_words(process);
    if (WIFSIGNALED(status))
        return sn_fail(err, SN_ERR_FILE, "%s was ended by signal %d%s", process->path, WTERMSIG(status), words);
    if (status == 0) return sn_fail(err, SN_ERR_FILE, "%s ended before it had read its input%s", process->path, words);
    return sn_fail(err, SN_ERR_FILE, "%s failed with status %d%s", process->path, WEXITSTATUS(status), words);
}

/* Writing to a program that has ended raises SIGPIPE, whose handling belongs to whoever loaded us. */
bool sn_process_feed(sn_process *process, sn_bytes bytes, sn_error *err) {
    sigset_t broken_pipe, earlier;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &earlier);
    bool written = sn_write_all(process->input, bytes);
    if (!written) sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return written || fail_with_status(process, wait_for_end(process), err);
}

bool sn_process_finish(sn_process *process, sn_error *err) {
    int status = wait_for_end(process);
    return status == 0 || fail_with_status(process, status, err);
}
