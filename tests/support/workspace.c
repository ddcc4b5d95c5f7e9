/* NOLINTNEXTLINE(bugprone-reserved-identifier): POSIX has programs define this name */
#define _XOPEN_SOURCE 700

#include "support/workspace.h"

#include "base/path.h"
#include "base/text.h"
#include "support/check.h"

#include <ftw.h>
#include <stdio.h>

enum { MOST_OPEN_FOLDERS = 16 };

const char SLIDING_BVH[] = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
                           "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                           "JOINT Head\n{\nOFFSET 0 100 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
                           "End Site\n{\nOFFSET 0 20 0\n}\n}\n}\n"
                           "MOTION\nFrames: 3\nFrame Time: 0.1\n"
                           "0 50 0 0 0 0 0 0 0\n10 50 0 0 0 0 0 0 0\n20 50 0 0 0 0 0 0 0\n";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void *folder) {
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

workspace workspace_new(sn_arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *folder = sn_text_format(arena, "%s/sinew-XXXXXX", parent ? parent : P_tmpdir);
    require(mkdtemp(folder), "cannot make %s", folder);
    sn_arena_defer(arena, remove_folder, folder);
    return (workspace){arena, folder};
}

const char *workspace_path(const workspace *space, const char *name) {
    return sn_path_join(space->arena, space->folder, name);
}

const char *workspace_write(const workspace *space, const char *name, const char *text) {
    sn_file file = {workspace_path(space, name), sn_bytes_of_text(text)};
    sn_error err;
    assert_ok(sn_files_write(space->arena, &file, 1, &err), err);
    return file.path;
}

const char *workspace_read(const workspace *space, const char *name) {
    sn_bytes content;
    sn_error err;
    return sn_file_read(space->arena, workspace_path(space, name), &content, &err) ? (const char *)content.data : NULL;
}
