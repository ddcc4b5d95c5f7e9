#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/system.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_BITS = S_IWUSR | S_IWGRP | S_IWOTH, MOST_LINKS = 40 };

bool sn_file_status_of(const char *path, sn_file_status *out) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    /* Unsigned, so that a date centuries away wraps and still tells one version from another. */
    uint64_t modified = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
    *out = (sn_file_status){.info = {.is_folder = S_ISDIR(status.st_mode),
                                     .is_read_only = !(status.st_mode & WRITE_BITS),
                                     .size = (uint64_t)status.st_size,
                                     .modified_ns = (int64_t)modified},
                            .is_regular = S_ISREG(status.st_mode),
                            .volume = status.st_dev,
                            .number = {status.st_ino},
                            .mode = status.st_mode & ACCESSPERMS};
    return true;
}

sn_consent sn_consent_to_replace(const char *path) {
    return access(path, W_OK) == 0 ? SN_MAY_REPLACE : SN_IS_READ_ONLY;
}

const char *sn_file_resolve(sn_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(*path ? path : ".", resolved) ? sn_text_copy(arena, resolved, strlen(resolved)) : NULL;
}

const char *sn_follow_links(sn_arena *arena, const char *path) {
    char destination[PATH_MAX];
    for (int link = 0; link < MOST_LINKS; link++) {
        ssize_t length = readlink(path, destination, sizeof destination);
        if (length <= 0) break;
        const char *slash = strrchr(path, '/');
        int kept = destination[0] == '/' || !slash ? 0 : (int)(slash + 1 - path);
        path = sn_text_format(arena, "%.*s%.*s", kept, path, (int)length, destination);
    }
    return path;
}

/* Without blocking, in case a pipe has taken the file's place. */
sn_handle sn_open(const char *path, sn_opening opening) {
    static const int flags[] = {[SN_OPEN_TO_READ] = O_RDONLY | O_NONBLOCK,
                                [SN_OPEN_TO_APPEND] = O_WRONLY | O_APPEND | O_NONBLOCK,
                                [SN_OPEN_JOURNAL] = O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK,
                                [SN_OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL,
                                [SN_OPEN_NEW_PRIVATE] = O_RDWR | O_CREAT | O_EXCL};
    return open(path, flags[opening] | O_CLOEXEC, opening == SN_OPEN_NEW_PRIVATE ? S_IRUSR | S_IWUSR : DEFFILEMODE);
}

sn_handle sn_open_successor(const char *path, unsigned mode) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    /* The umask may have taken bits away. A volume without permissions refuses this, and loses nothing by it. */
    if (file >= 0) fchmod(file, mode);
    return file;
}

int64_t sn_read_at(sn_handle file, uint64_t offset, uint8_t *data, size_t size) {
    ssize_t count = 0;
    do
        count = pread(file, data, size, (off_t)offset);
    while (count < 0 && errno == EINTR);
    return count;
}

bool sn_write_all(sn_handle file, sn_bytes content) {
    for (size_t written = 0; written < content.size;) {
        ssize_t count = write(file, content.data + written, content.size - written);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) written += (size_t)count;
    }
    return true;
}

bool sn_flush(sn_handle file) {
    return fsync(file) == 0 || errno == EINVAL;
}

bool sn_truncate(sn_handle file) {
    return ftruncate(file, 0) == 0;
}

bool sn_try_lock(sn_handle file) {
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool sn_map_file(sn_handle file, sn_bytes *out) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    size_t size = (size_t)status.st_size;
    const void *mapped = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (mapped != MAP_FAILED) *out = (sn_bytes){mapped, size};
    return mapped != MAP_FAILED;
}

void sn_unmap_file(sn_bytes content) {
    munmap((void *)content.data, content.size);
}

bool sn_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool sn_file_remove(const char *path) {
    return unlink(path) == 0;
}

bool sn_make_folder(const char *path, bool is_private) {
    return mkdir(path, is_private ? S_IRWXU : ACCESSPERMS) == 0;
}

bool sn_remove_folder(const char *path) {
    return rmdir(path) == 0;
}

static void close_folder(void *folder) {
    closedir(folder);
}

static sn_entry_kind kind_of(DIR *folder, const char *name) {
    struct stat status;
    if (fstatat(dirfd(folder), name, &status, 0) != 0 || !S_ISDIR(status.st_mode)) return SN_ENTRY_FILE;
    bool is_link = fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISLNK(status.st_mode);
    return is_link ? SN_ENTRY_LINK_TO_FOLDER : SN_ENTRY_FOLDER;
}

bool sn_folder_each(sn_arena *arena, const char *path, void (*visit)(void *context, const char *name, sn_entry_kind),
                    void *context) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    sn_arena_defer(arena, close_folder, folder);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) return errno == 0;
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, name, entry->d_type == DT_REG ? SN_ENTRY_FILE : kind_of(folder, name));
    }
}
