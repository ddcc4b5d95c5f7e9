#include "base/scratch_folder.h"

#include "base/path.h"
#include "base/temporary.h"

#include <string.h>

static void release(void *path) {
    sn_remove_tree(path);
}

const char *sn_scratch_folder_new(sn_arena *arena, sn_error *err) {
    const char *parent = sn_temporary_folder(arena), *real = sn_file_resolve(arena, parent);
    const char *start = sn_path_join(arena, real ? real : parent, "");
    sn_temporary folder = sn_temporary_in(arena, start, strlen(start));
    for (int attempt = 0; sn_temporary_rename(&folder, true, attempt); attempt++) {
        if (sn_make_folder(folder.path, true)) {
            sn_arena_defer(arena, release, folder.path);
            return folder.path;
        }
        if (sn_last_failure() != SN_FAILED_EXISTS) break;
    }
    sn_fail_with_reason(err, parent, "make a temporary folder in it");
    return NULL;
}
