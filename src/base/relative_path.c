#include "base/relative_path.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

const char *sn_path_absolute(sn_arena *arena, const char *path) {
    const char *here = sn_path_is_absolute(path) ? NULL : sn_file_resolve(arena, ".");
    return sn_path_normalize(arena, here ? sn_path_join(arena, here, path) : path);
}

const char *sn_path_relative(sn_arena *arena, const char *folder, const char *path) {
    sn_buffer way = {.arena = arena};
    path = sn_path_absolute(arena, path);
    for (const char *from = sn_path_absolute(arena, folder);;) {
        const char *rest = sn_path_under(from, path), *above = sn_path_folder(arena, from);
        if (rest) return sn_text_format(arena, "%s%s", sn_buffer_text(&way), rest);
        if (sn_text_equal(above, from)) return path;
        sn_buffer_add_text(&way, "../");
        from = above;
    }
}
