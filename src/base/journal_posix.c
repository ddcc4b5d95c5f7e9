#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/journal.h"

#include "base/posix.h"
#include "base/scratch_folder.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct sn_journal {
    char *path;
    int descriptor;
};

static void release(void *journal) {
    close(((sn_journal *)journal)->descriptor);
}

sn_journal *sn_journal_open(sn_arena *arena, const char *path, sn_error *err) {
    sn_journal *journal = SN_NEW(arena, sn_journal);
    journal->path = sn_text_copy(arena, path, strlen(path));
    int flags = O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    journal->descriptor = sn_make_folders(journal->path) ? open(path, flags, DEFFILEMODE) : -1;
    if (journal->descriptor < 0) {
        sn_fail_with_errno(err, path, "write");
        return NULL;
    }
    sn_arena_defer(arena, release, journal);
    return journal;
}

bool sn_journal_try_lock(sn_journal *journal) {
    return flock(journal->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool sn_journal_add(sn_journal *journal, sn_bytes bytes, sn_error *err) {
    return sn_write_all(journal->descriptor, bytes) || sn_fail_with_errno(err, journal->path, "write");
}

bool sn_journal_empty(sn_journal *journal, sn_error *err) {
    return ftruncate(journal->descriptor, 0) == 0 || sn_fail_with_errno(err, journal->path, "write");
}

int sn_own_process_id(void) {
    return getpid();
}

const char *sn_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void sn_remove_temporaries(const char *folder, const sn_map *process_ids) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const char *name = entry->d_name;
        if (!sn_text_starts_with(name, SN_TEMPORARY_PREFIX) ||
            sn_map_get(process_ids, strtol(name + strlen(SN_TEMPORARY_PREFIX), NULL, 16)) == SN_NONE)
            continue;
        if (sn_text_ends_with_folded(name, ".tmp")) unlinkat(dirfd(listing), name, 0);
        sn_scratch_folder_remove(folder, name);
    }
    closedir(listing);
}
