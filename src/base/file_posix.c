/* NOLINTNEXTLINE(bugprone-reserved-identifier): POSIX has programs define this name */
#define _XOPEN_SOURCE 700

#include "base/file.h"
#include "base/sort.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/posix.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WRITE_BITS = S_IWUSR | S_IWGRP | S_IWOTH,
    PERMISSION_BITS = S_IRWXU | S_IRWXG | S_IRWXO,
    NEW_FILE_MODE = WRITE_BITS | S_IRUSR | S_IRGRP | S_IROTH,
    MOST_LINKS = 40,
    MOST_NAME_ATTEMPTS = 1000,
    TEMPORARY_NAME_SIZE = 64,
};

bool sn_fail_with_errno(sn_error *err, const char *path, const char *action) {
    char reason[256] = "unknown error";
    strerror_r(errno, reason, sizeof reason);
    reason[0] = sn_ascii_lower(reason[0]);
    return sn_fail(err, SN_ERR_FILE, "%s: cannot %s: %s", path, action, reason);
}

static bool require_regular(const char *path, const struct stat *status, sn_error *err) {
    if (S_ISREG(status->st_mode)) return true;
    return sn_fail(err, SN_ERR_FILE, "%s: is a %s, not a file", path,
                   S_ISDIR(status->st_mode) ? "folder" : "pipe, socket or device");
}

bool sn_file_stat(const char *path, sn_file_info *out) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    /* Unsigned, so that a date centuries away wraps and still tells one version from another. */
    uint64_t modified = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
    *out = (sn_file_info){.is_folder = S_ISDIR(status.st_mode),
                          .is_read_only = !(status.st_mode & WRITE_BITS),
                          .size = (uint64_t)status.st_size,
                          .modified_ns = (int64_t)modified,
                          .serial = (int64_t)((uint64_t)status.st_ino ^ (uint64_t)status.st_dev << 40)};
    return true;
}

bool sn_file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *sn_file_resolve(sn_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(*path ? path : ".", resolved) ? sn_text_copy(arena, resolved, strlen(resolved)) : NULL;
}

/* Asks for one byte more than `size`, which shows whether the file has grown. */
static bool read_exactly(int descriptor, const char *path, uint8_t *data, size_t size, sn_error *err) {
    size_t filled = 0;
    while (filled <= size) {
        ssize_t count = read(descriptor, data + filled, size + 1 - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return sn_fail_with_errno(err, path, "read");
        if (count > 0) filled += (size_t)count;
    }
    return filled == size || sn_fail(err, SN_ERR_FILE, "%s: changed while it was being read; try again", path);
}

bool sn_file_read(sn_arena *arena, const char *path, sn_bytes *out, sn_error *err) {
    struct stat status;
    if (stat(path, &status) != 0) return sn_fail_with_errno(err, path, "read");
    if (!require_regular(path, &status, err)) return false;
    if ((uint64_t)status.st_size > SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "%s: larger than the limit of %zu MB", path, SN_MAX_FILE_SIZE >> 20);
    size_t size = (size_t)status.st_size;
    uint8_t *data = SN_ARRAY_UNSET(arena, uint8_t, size + 1);

    /* Without blocking, in case a pipe has taken the file's place. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return sn_fail_with_errno(err, path, "read");
    bool succeeded = read_exactly(descriptor, path, data, size, err);
    close(descriptor);
    data[size] = 0;
    if (succeeded) *out = (sn_bytes){data, size};
    return succeeded;
}

/* One file on its way to the disk. All its memory is taken first, so that no unwinding can strand a temporary. */
typedef struct pending_file {
    const sn_file *file;
    const char *target; /* the path, with links at its end followed */
    char *temporary;    /* the target's folder, then room for a name */
    size_t folder_length;
    bool replaces, temporary_exists;
    mode_t permissions; /* of the file that it replaces */
} pending_file;

/* With its last slash. Unlike path.h, the system takes a backslash as part of a name. */
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const char *follow_links(sn_arena *arena, const char *path) {
    char destination[PATH_MAX];
    for (int link = 0; link < MOST_LINKS; link++) {
        ssize_t length = readlink(path, destination, sizeof destination);
        if (length <= 0) break;
        int kept = destination[0] == '/' ? 0 : (int)folder_length(path);
        path = sn_text_format(arena, "%.*s%.*s", kept, path, (int)length, destination);
    }
    return path;
}

const char *sn_file_destination(sn_arena *arena, const char *path) {
    path = follow_links(arena, path);
    char *existing = sn_text_copy(arena, path, strlen(path));
    for (size_t length = strlen(path);; existing[length] = 0) {
        const char *resolved = sn_file_resolve(arena, existing), *rest = path + length;
        if (resolved && !*rest) return resolved;
        if (resolved) return sn_path_normalize(arena, sn_text_format(arena, "%s/%s", resolved, rest));
        if (length == 0) return NULL;
        for (length--; length > 0 && path[length - 1] != '/';)
            length--;
    }
}

static bool check_replaceable(const char *path, const struct stat *status, sn_error *err) {
    if (!require_regular(path, status, err)) return false;
    /* The mode bits speak for root too, whom access() allows everything. */
    if ((status->st_mode & WRITE_BITS) && access(path, W_OK) == 0) return true;
    return sn_fail(err, SN_ERR_FILE, "%s: is read-only; check it out or make it writable", path);
}

static bool plan_file(sn_arena *arena, const sn_file *file, pending_file *pending, sn_error *err) {
    struct stat status;
    bool replaces = stat(file->path, &status) == 0;
    if (!replaces && errno != ENOENT) return sn_fail_with_errno(err, file->path, "write");
    if (replaces && !check_replaceable(file->path, &status, err)) return false;
    const char *target = follow_links(arena, file->path);
    size_t length = folder_length(target);
    if (!target[length]) return sn_fail(err, SN_ERR_FILE, "\"%s\" has no file name", file->path);
    *pending = (pending_file){.file = file,
                              .target = target,
                              .temporary = SN_ARRAY(arena, char, length + TEMPORARY_NAME_SIZE),
                              .folder_length = length,
                              .replaces = replaces,
                              .permissions = replaces ? status.st_mode & PERMISSION_BITS : NEW_FILE_MODE};
    memcpy(pending->temporary, target, length);
    return true;
}

bool sn_make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        bool exists = access(path, F_OK) == 0 || mkdir(path, PERMISSION_BITS) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists) return false;
    }
    return true;
}

/* The process and the record's address tell writers apart, and O_EXCL settles any doubt. */
static int open_temporary(pending_file *pending) {
    for (int attempt = 0; attempt < MOST_NAME_ATTEMPTS; attempt++) {
        snprintf(pending->temporary + pending->folder_length, TEMPORARY_NAME_SIZE,
                 SN_TEMPORARY_PREFIX "%x-%" PRIxPTR "-%d.tmp", (unsigned)getpid(), (uintptr_t)pending, attempt);
        int descriptor = open(pending->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, pending->permissions);
        if (descriptor >= 0) return descriptor;
        if (errno != EEXIST && !(errno == ENOENT && sn_make_folders(pending->temporary))) break;
    }
    return -1;
}

bool sn_write_all(int descriptor, sn_bytes content) {
    for (size_t written = 0; written < content.size;) {
        ssize_t count = write(descriptor, content.data + written, content.size - written);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) written += (size_t)count;
    }
    return true;
}

/* A file that replaces another reaches the disk before the rename, or a power cut could lose both. That takes longer
 * than making a clip, so a new file is not waited for, nor one that can be made again. */
static bool write_temporary(pending_file *pending, sn_error *err) {
    const char *path = pending->file->path;
    int descriptor = open_temporary(pending);
    if (descriptor < 0) return sn_fail_with_errno(err, path, "write");
    pending->temporary_exists = true;
    /* The umask may have taken bits away. A volume without permissions refuses this, and loses nothing by it. */
    if (pending->replaces) fchmod(descriptor, pending->permissions);
    bool written = sn_write_all(descriptor, pending->file->content) &&
                   (!pending->replaces || pending->file->can_be_remade || fsync(descriptor) == 0 || errno == EINVAL);
    if (!written) sn_fail_with_errno(err, path, "write");
    if (close(descriptor) != 0 && written) return sn_fail_with_errno(err, path, "write");
    return written;
}

static bool move_into_place(pending_file *pending, sn_error *err) {
    if (rename(pending->temporary, pending->target) != 0) return sn_fail_with_errno(err, pending->file->path, "write");
    pending->temporary_exists = false;
    return true;
}

bool sn_files_write(sn_arena *arena, const sn_file *files, int count, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    pending_file *pending = SN_ARRAY(scratch, pending_file, count);
    bool succeeded = true;
    for (int index = 0; index < count && succeeded; index++)
        succeeded = plan_file(scratch, &files[index], &pending[index], err);
    for (int index = 0; index < count && succeeded; index++)
        succeeded = write_temporary(&pending[index], err);
    for (int index = 0; index < count && succeeded; index++)
        succeeded = move_into_place(&pending[index], err);
    for (int index = 0; index < count; index++)
        if (pending[index].temporary_exists) unlink(pending[index].temporary);
    sn_arena_free(scratch);
    return succeeded;
}

typedef struct listing {
    sn_arena *arena;
    const char *root;
    bool recursive;
    sn_text_list *files;
    sn_text_list folders; /* relative to the root, each with its last slash */
} listing;

bool sn_file_append(const char *path, sn_bytes content, sn_error *err) {
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return sn_fail_with_errno(err, path, "write");
    bool written = sn_write_all(descriptor, content) || sn_fail_with_errno(err, path, "write");
    close(descriptor);
    return written;
}

static void close_folder(void *folder) {
    closedir(folder);
}

static void list_entry(listing *list, DIR *folder, const char *prefix, const char *name) {
    struct stat status;
    if (fstatat(dirfd(folder), name, &status, 0) != 0 || !S_ISDIR(status.st_mode)) {
        SN_PUSH(list->arena, *list->files, sn_text_format(list->arena, "%s%s", prefix, name));
        return;
    }
    bool is_link = fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISLNK(status.st_mode);
    if (list->recursive && !is_link)
        SN_PUSH(list->arena, list->folders, sn_text_format(list->arena, "%s%s/", prefix, name));
}

static bool list_folder(sn_arena *scratch, listing *list, const char *prefix, sn_error *err) {
    const char *path = *prefix ? sn_text_format(scratch, "%s/%s", list->root, prefix) : list->root;
    DIR *folder = opendir(path);
    if (!folder) return sn_fail_with_errno(err, path, "list the folder");
    sn_arena_defer(scratch, close_folder, folder);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) return errno == 0 || sn_fail_with_errno(err, path, "list the folder");
        if (entry->d_name[0] != '.') list_entry(list, folder, prefix, entry->d_name);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool sn_folder_list(sn_arena *arena, const char *folder, bool recursive, sn_text_list *out, sn_error *err) {
    listing list = {.arena = arena, .root = *folder ? folder : ".", .recursive = recursive, .files = out};
    int first = out->count;
    SN_PUSH(arena, list.folders, "");
    for (int index = 0; index < list.folders.count; index++) {
        sn_arena *scratch = sn_arena_child(arena);
        bool listed = list_folder(scratch, &list, list.folders.items[index], err);
        sn_arena_free(scratch);
        if (!listed) return false;
    }
    if (out->count > first)
        sn_sort(out->items + first, (size_t)(out->count - first), sizeof *out->items, compare_paths);
    return true;
}
