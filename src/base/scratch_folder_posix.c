#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/scratch_folder.h"

#include "base/file.h"
#include "base/journal.h"
#include "base/posix.h"
#include "base/text.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARK "-folder-"

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

static void release(void *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void sn_scratch_folder_remove(const char *parent, const char *name) {
    char path[PATH_MAX];
    if (strstr(name, MARK) && snprintf(path, sizeof path, "%s/%s", parent, name) < (int)sizeof path) release(path);
}

const char *sn_scratch_folder_new(sn_arena *arena, sn_error *err) {
    const char *parent = sn_temporary_folder(), *real = sn_file_resolve(arena, parent);
    char *path = sn_text_format(arena, "%s/" SN_TEMPORARY_PREFIX "%x" MARK "XXXXXX", real ? real : parent,
                                (unsigned)sn_own_process_id());
    if (!mkdtemp(path)) {
        sn_fail_with_errno(err, parent, "make a temporary folder in it");
        return NULL;
    }
    sn_arena_defer(arena, release, path);
    return path;
}
