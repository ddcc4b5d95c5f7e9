#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_overruled(const char *setting, const char *const *added) {
    size_t name_length = strcspn(setting, "=") + 1;
    for (; *added; added++)
        if (strncmp(setting, *added, name_length) == 0) return true;
    return false;
}

static char *const *environment_with(sn_arena *arena, const char *const *added) {
    if (!added) return environ;
    sn_text_list all = {0};
    for (char **setting = environ; *setting; setting++)
        if (!is_overruled(*setting, added)) SN_PUSH(arena, all, *setting);
    for (; *added; added++)
        SN_PUSH(arena, all, *added);
    SN_PUSH(arena, all, NULL);
    return (char *const *)all.items;
}

bool sn_spawn(sn_arena *arena, const sn_invocation *program, const sn_handle streams[3], bool leads_a_group,
              sn_child *out, sn_error *err) {
    char *const *environment = environment_with(arena, program->environment);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int code = leads_a_group ? posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) : 0;
    for (int stream = 0; stream <= STDERR_FILENO && !code; stream++)
        code = streams[stream] == SN_NO_HANDLE
                   ? posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
                   : posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (!code && program->folder && *program->folder)
        code = posix_spawn_file_actions_addchdir_np(&actions, program->folder);
    pid_t id = 0;
    if (!code)
        code = posix_spawn(&id, program->words[0], &actions, &attributes, (char *const *)program->words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = code;
    if (code) return sn_fail_with_reason(err, program->words[0], "run it");
    *out = (sn_child){id, leads_a_group};
    return true;
}

sn_handle sn_error_stream(void) {
    return STDERR_FILENO;
}

bool sn_child_has_ended(const sn_child *child) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)child->id, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

void sn_child_interrupt(const sn_child *child) {
    kill(child->id, SIGTERM);
}

void sn_child_kill(const sn_child *child) {
    if (child->id) kill(child->leads_a_group ? -child->id : child->id, SIGKILL);
}

/* The status is 0 if the calling program has its children reaped unasked. */
sn_ending sn_child_reap(sn_child *child) {
    int status = 0;
    while (child->id && waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    *child = (sn_child){0};
    return WIFSIGNALED(status) ? (sn_ending){true, WTERMSIG(status)} : (sn_ending){false, WEXITSTATUS(status)};
}

const char *const *sn_executable_endings(const char *name) {
    (void)name;
    static const char *const endings[] = {"", NULL};
    return endings;
}

bool sn_may_execute(const char *path) {
    sn_file_status status;
    return sn_file_status_of(path, &status) && status.is_regular && access(path, X_OK) == 0;
}

const char *sn_own_executable(sn_arena *arena) {
    return sn_file_resolve(arena, "/proc/self/exe");
}
