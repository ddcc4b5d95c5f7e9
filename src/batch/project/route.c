#include "batch/project/route.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

/* A file keeps its own name, even if it is a link: its side files go by that. */
static const char *real_path(sn_arena *arena, const char *path) {
    sn_file_info info;
    if (!sn_file_stat(path, &info) || info.is_folder) return sn_file_destination(arena, *path ? path : ".");
    const char *folder = sn_file_resolve(arena, sn_path_folder(arena, path));
    return folder ? sn_path_join(arena, folder, sn_path_name(path)) : NULL;
}

const char *sn_route(sn_arena *arena, const char *folder, const char *path) {
    const char *from = real_path(arena, folder), *to = real_path(arena, path);
    if (!from || !to) return path;
    sn_buffer way = {.arena = arena};
    for (; !sn_text_equal(from, to) && !sn_path_under(from, to); from = sn_path_folder(arena, from)) {
        if (!*sn_path_name(sn_path_folder(arena, from))) return to;
        sn_buffer_add_text(&way, "../");
    }
    if (!sn_text_equal(from, to))
        sn_buffer_add_text(&way, sn_path_under(from, to));
    else if (way.size > 0)
        way.size--;
    return sn_buffer_text(&way);
}
