#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/desktop.h"

#include "base/spawn.h"

#include <fcntl.h>
#include <unistd.h>

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

bool sn_enter_folder(sn_arena *arena, const char *path, sn_error *err) {
    (void)arena;
    return chdir(path) == 0 || sn_fail_with_reason(err, path, "open the folder");
}

bool sn_secret_bytes(void *out, size_t size, sn_error *err) {
    static const char SOURCE[] = "/dev/urandom";
    int source = open(SOURCE, O_RDONLY | O_CLOEXEC);
    bool is_filled =
        (source >= 0 && read(source, out, size) == (ssize_t)size) || sn_fail_with_reason(err, SOURCE, "read");
    if (source >= 0) close(source);
    return is_filled;
}

/* In a group of its own, so that Ctrl-C leaves the browser open. */
bool sn_open_in_browser(sn_arena *arena, const char *address, sn_error *err) {
    const char *words[] = {sn_find_executable(arena, OPENER), address, NULL};
    if (!words[0]) return sn_fail(err, SN_ERR_FILE, "there is no " OPENER " to start a browser with");
    const sn_handle nowhere[] = {SN_NO_HANDLE, SN_NO_HANDLE, SN_NO_HANDLE};
    return sn_spawn(arena, &(sn_invocation){words}, nowhere, true, &(sn_child){0}, err);
}
