/* NOLINTNEXTLINE(bugprone-reserved-identifier): POSIX has programs define this name */
#define _XOPEN_SOURCE 700

#include "support/temporary_folder.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OPEN_FOLDERS = 16 };

int open_temporary_folder(void **state) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    if (!arena) return 1;
    const char *parent = getenv("TMPDIR");
    temporary_folder *folder = *state = SN_NEW(arena, temporary_folder);
    *folder = (temporary_folder){arena, mkdtemp(sn_text_format(arena, "%s/sinew-XXXXXX", parent ? parent : P_tmpdir))};
    return folder->path == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int close_temporary_folder(void **state) {
    const temporary_folder *folder = *state;
    int failed = nftw(folder->path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    sn_arena_free(folder->arena);
    return failed;
}

const char *path_inside(const temporary_folder *folder, const char *name) {
    return sn_path_join(folder->arena, folder->path, name);
}
