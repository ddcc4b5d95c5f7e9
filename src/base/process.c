#include "base/process.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/pipe.h"
#include "base/platform.h"
#include "base/spawn.h"
#include "base/spool.h"
#include "base/text.h"

#include <string.h>

enum { QUOTED_BYTES = 600 };

struct sn_process {
    sn_arena *arena;
    const char *path;
    sn_spool *printed;
    sn_child child;
    sn_handle input;
};

static void add_spellings(sn_arena *arena, const char *path, sn_text_list *places) {
    for (const char *const *ending = sn_executable_endings(path); *ending; ending++)
        SN_PUSH(arena, *places, sn_text_format(arena, "%s%s", path, *ending));
}

sn_text_list sn_executable_places(sn_arena *arena, const char *name) {
    const char *between = SN_IS_WINDOWS ? ";\"" : ":";
    sn_text_list places = {0};
    if (sn_path_name(name) != name) {
        add_spellings(arena, name, &places);
        return places;
    }
    for (const char *rest = sn_environment(arena, "PATH"); rest && *rest; rest += strspn(rest, between)) {
        const char *folder = sn_text_copy(arena, rest, strcspn(rest, between));
        if (SN_IS_WINDOWS ? sn_path_is_absolute(folder) : *folder == '/')
            add_spellings(arena, sn_path_join(arena, folder, name), &places);
        rest += strlen(folder);
    }
    return places;
}

static const char *first_executable(sn_arena *arena, const char *name) {
    sn_text_list places = sn_executable_places(arena, name);
    for (int i = 0; i < places.count; i++)
        if (sn_may_execute(places.items[i])) return places.items[i];
    return NULL;
}

/* A team's project says python3. On Windows that is mostly a stub which opens the Store, and Python has other names. */
const char *sn_find_executable(sn_arena *arena, const char *name) {
    const char *found = NULL;
    if (SN_IS_WINDOWS && sn_text_equal(name, "python3")) {
        found = first_executable(arena, "py");
        if (!found) found = first_executable(arena, "python");
    }
    return found ? found : first_executable(arena, name);
}

const char *sn_crash_cause(sn_arena *arena, sn_ending ending) {
    return SN_IS_WINDOWS ? sn_text_format(arena, "exception 0x%X", (unsigned)ending.code)
                         : sn_text_format(arena, "signal %d", ending.code);
}

/* ": " and the end of what a program printed, on one line; or "". */
static const char *last_words(sn_arena *arena, sn_bytes printed) {
    size_t length = SN_MIN(printed.size, QUOTED_BYTES);
    char *text = sn_text_copy(arena, (const char *)printed.data + printed.size - length, length);
    while (length > 0 && strchr("\r\n .", text[length - 1]))
        text[--length] = 0;
    for (char *line_end = strpbrk(text, "\r\n"); line_end; line_end = strpbrk(line_end, "\r\n"))
        *line_end = ' ';
    return length ? sn_text_format(arena, ": %s", sn_text_valid(arena, text)) : "";
}

bool sn_fail_with_ending(sn_arena *arena, const char *program, sn_ending ending, sn_bytes printed, sn_error *err) {
    const char *words = last_words(arena, printed);
    if (ending.crashed)
        return sn_fail(err, SN_ERR_FILE, "%s was ended by %s%s", program, sn_crash_cause(arena, ending), words);
    if (ending.code == 0) return sn_fail(err, SN_ERR_FILE, "%s ended before it had read its input%s", program, words);
    return sn_fail(err, SN_ERR_FILE, "%s failed with status %d%s", program, ending.code, words);
}

static sn_ending wait_for_end(sn_process *process) {
    sn_close(&process->input);
    return sn_child_reap(&process->child);
}

static void release(void *resource) {
    sn_process *process = resource;
    sn_child_kill(&process->child);
    wait_for_end(process);
}

sn_process *sn_process_start(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_process *process = SN_NEW(arena, sn_process);
    *process = (sn_process){arena, words[0], sn_spool_new(arena, err), .input = SN_NO_HANDLE};
    if (!process->printed) return NULL;
    sn_arena_defer(arena, release, process);
    sn_handle *theirs = sn_handles_new(arena, 2);
    theirs[1] = sn_open(sn_spool_path(process->printed), SN_OPEN_TO_APPEND);
    bool has_started = ((theirs[1] != SN_NO_HANDLE && sn_pipe_open(SN_PIPE_TO_SEND, &process->input, &theirs[0])) ||
                        sn_fail_with_reason(err, words[0], "run it")) &&
                       sn_spawn(arena, &(sn_invocation){words}, (sn_handle[]){theirs[0], theirs[1], theirs[1]}, false,
                                &process->child, err);
    sn_handles_close(theirs, 2);
    return has_started ? process : NULL;
}

static bool fail_with_ending(const sn_process *process, sn_ending ending, sn_error *err) {
    sn_bytes printed;
    if (!sn_spool_content(process->printed, &printed, err)) printed = sn_bytes_of_text("");
    return sn_fail_with_ending(process->arena, process->path, ending, printed, err);
}

bool sn_process_feed(sn_process *process, sn_bytes bytes, sn_error *err) {
    return sn_pipe_send(process->input, bytes) || fail_with_ending(process, wait_for_end(process), err);
}

bool sn_process_finish(sn_process *process, sn_error *err) {
    sn_ending ending = wait_for_end(process);
    return ending.code == 0 || fail_with_ending(process, ending, err);
}
