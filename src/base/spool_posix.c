#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/spool.h"

#include "base/journal.h"
#include "base/posix.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct sn_spool {
    char *path;
    int descriptor; /* -1 once the file is closed and has lost its name */
    void *mapped;
    size_t size;
};

static void remove_file(sn_spool *spool) {
    if (spool->descriptor < 0) return;
    close(spool->descriptor);
    unlink(spool->path);
    spool->descriptor = -1;
}

static void release(void *resource) {
    sn_spool *spool = resource;
    if (spool->mapped) munmap(spool->mapped, spool->size);
    remove_file(spool);
}

sn_spool *sn_spool_new(sn_arena *arena, sn_error *err) {
    const char *folder = sn_temporary_folder();
    sn_spool *spool = SN_NEW(arena, sn_spool);
    spool->path = sn_text_format(arena, "%s/" SN_TEMPORARY_PREFIX "%x-XXXXXX.tmp", folder, (unsigned)getpid());
    spool->descriptor = mkostemps(spool->path, (int)strlen(".tmp"), O_CLOEXEC);
    if (spool->descriptor < 0) {
        sn_fail_with_errno(err, folder, "make a temporary file there");
        return NULL;
    }
    sn_arena_defer(arena, release, spool);
    return spool;
}

const char *sn_spool_path(const sn_spool *spool) {
    return spool->path;
}

bool sn_spool_add(sn_spool *spool, sn_bytes bytes, sn_error *err) {
    return sn_write_all(spool->descriptor, bytes) || sn_fail_with_errno(err, spool->path, "write");
}

bool sn_spool_content(sn_spool *spool, sn_bytes *out, sn_error *err) {
    struct stat status;
    if (fstat(spool->descriptor, &status) != 0) return sn_fail_with_errno(err, spool->path, "read");
    spool->size = (size_t)status.st_size;
    void *mapped = spool->size ? mmap(NULL, spool->size, PROT_READ, MAP_PRIVATE, spool->descriptor, 0) : NULL;
    if (mapped == MAP_FAILED) return sn_fail_with_errno(err, spool->path, "read");
    spool->mapped = mapped;
    remove_file(spool);
    *out = mapped ? (sn_bytes){mapped, spool->size} : sn_bytes_of_text("");
    return true;
}
