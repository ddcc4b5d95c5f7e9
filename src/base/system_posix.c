#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/environment.h"
#include "base/temporary.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

sn_failure sn_last_failure(void) {
    return errno == ENOENT ? SN_FAILED_MISSING : errno == EEXIST ? SN_FAILED_EXISTS : SN_FAILED_OTHERWISE;
}

sn_reason sn_last_reason(void) {
    sn_reason reason = {"unknown error"};
    strerror_r(errno, reason.text, sizeof reason.text);
    reason.text[0] = sn_ascii_lower(reason.text[0]);
    return reason;
}

bool sn_close(sn_handle *handle) {
    bool is_closed = *handle == SN_NO_HANDLE || close(*handle) == 0;
    *handle = SN_NO_HANDLE;
    return is_closed;
}

const char *sn_environment(sn_arena *arena, const char *name) {
    (void)arena;
    return getenv(name);
}

int sn_own_process_id(void) {
    return getpid();
}

const char *sn_temporary_folder(sn_arena *arena) {
    const char *folder = sn_environment(arena, "TMPDIR");
    return folder && *folder ? folder : "/tmp";
}
