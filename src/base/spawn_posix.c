#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/spawn_posix.h"

#include "base/text.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUOTED_BYTES = 600 };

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

pid_t sn_spawn(sn_arena *arena, const sn_invocation *program, const int streams[3], bool leads_a_group) {
    char *const *environment = environment_with(arena, program->environment);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int code = leads_a_group ? posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) : 0;
    for (int stream = 0; stream <= STDERR_FILENO && !code; stream++)
        code = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (!code && program->folder && *program->folder)
        code = posix_spawn_file_actions_addchdir_np(&actions, program->folder);
    pid_t id = 0;
    if (!code)
        code = posix_spawn(&id, program->words[0], &actions, &attributes, (char *const *)program->words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = code;
    return code ? 0 : id;
}

int sn_wait_for(pid_t id) {
    int status = 0;
    while (id && waitpid(id, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

const char *sn_last_words(sn_arena *arena, sn_bytes printed) {
    size_t length = SN_MIN(printed.size, QUOTED_BYTES);
    char *text = sn_text_copy(arena, (const char *)printed.data + printed.size - length, length);
    while (length > 0 && strchr("\r\n .", text[length - 1]))
        text[--length] = 0;
    for (char *line_end = strpbrk(text, "\r\n"); line_end; line_end = strpbrk(line_end, "\r\n"))
        *line_end = ' ';
    return length ? sn_text_format(arena, ": %s", sn_text_valid(arena, text)) : "";
}
