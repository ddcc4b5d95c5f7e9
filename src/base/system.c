#include "base/system.h"

bool sn_fail_with_reason(sn_error *err, const char *path, const char *action) {
    return sn_fail(err, SN_ERR_FILE, "%s: cannot %s: %s", path, action, sn_last_reason().text);
}

static void release(void *handle) {
    sn_close(handle);
}

sn_handle *sn_handles_new(sn_arena *arena, int count) {
    sn_handle *handles = SN_ARRAY(arena, sn_handle, count);
    for (int i = 0; i < count; i++) {
        handles[i] = SN_NO_HANDLE;
        sn_arena_defer(arena, release, &handles[i]);
    }
    return handles;
}

void sn_handles_close(sn_handle *handles, int count) {
    for (int i = 0; i < count; i++)
        sn_close(&handles[i]);
}
