#include "base/spool.h"

#include "base/path.h"
#include "base/temporary.h"

#include <string.h>

struct sn_spool {
    sn_temporary name;
    sn_handle file;
    bool has_name;
    sn_bytes mapped;
};

static void remove_file(sn_spool *spool) {
    sn_close(&spool->file);
    if (spool->has_name) spool->has_name = !sn_file_remove(spool->name.path);
}

/* Windows may keep a file's name for as long as it is mapped. */
static void release(void *resource) {
    sn_spool *spool = resource;
    if (spool->mapped.data) sn_unmap_file(spool->mapped);
    remove_file(spool);
}

sn_spool *sn_spool_new(sn_arena *arena, sn_error *err) {
    const char *folder = sn_temporary_folder(arena), *start = sn_path_join(arena, folder, "");
    sn_spool *spool = SN_NEW(arena, sn_spool);
    spool->name = sn_temporary_in(arena, start, strlen(start));
    for (int attempt = 0; !spool->has_name && sn_temporary_rename(&spool->name, false, attempt); attempt++) {
        spool->file = sn_open(spool->name.path, SN_OPEN_NEW_PRIVATE);
        spool->has_name = spool->file != SN_NO_HANDLE;
        if (!spool->has_name && sn_last_failure() != SN_FAILED_EXISTS) break;
    }
    if (!spool->has_name) {
        sn_fail_with_reason(err, folder, "make a temporary file there");
        return NULL;
    }
    sn_arena_defer(arena, release, spool);
    return spool;
}

const char *sn_spool_path(const sn_spool *spool) {
    return spool->name.path;
}

bool sn_spool_add(sn_spool *spool, sn_bytes bytes, sn_error *err) {
    return sn_write_all(spool->file, bytes) || sn_fail_with_reason(err, spool->name.path, "write");
}

bool sn_spool_content(sn_spool *spool, sn_bytes *out, sn_error *err) {
    if (!sn_map_file(spool->file, &spool->mapped)) return sn_fail_with_reason(err, spool->name.path, "read");
    remove_file(spool);
    *out = spool->mapped.data ? spool->mapped : sn_bytes_of_text("");
    return true;
}
