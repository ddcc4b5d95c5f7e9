#include "library/sources.h"

#include "base/map.h"
#include "base/path.h"
#include "batch/project/loose_steps.h"

/* The name stays even if it is a link's: a file's companions lie beside that. */
const char *sn_absolute_path(sn_arena *arena, const char *path) {
    if (!path || sn_path_is_absolute(path)) return path;
    const char *stated = sn_path_folder(arena, path), *folder = sn_file_resolve(arena, *stated ? stated : ".");
    return folder ? sn_path_join(arena, folder, sn_path_name(path)) : path;
}

static bool is_first_mention(sn_arena *arena, sn_map *seen, const char *path) {
    if (sn_map_get_text(seen, path) != SN_NONE) return false;
    sn_map_put_text(arena, seen, path, 0);
    return true;
}

static sn_text_list rig_files_after(sn_arena *arena, sn_text_list earlier, const sn_plan *plan) {
    sn_text_list paths = {0};
    sn_map seen = {0};
    for (int i = plan->files.count - 1; i >= 0; i--) {
        const char *path = sn_absolute_path(arena, plan->files.items[i].path);
        if (sn_is_rig_file(path) && is_first_mention(arena, &seen, path)) SN_PUSH(arena, paths, path);
    }
    for (int i = 0; i < earlier.count; i++)
        if (is_first_mention(arena, &seen, earlier.items[i])) SN_PUSH(arena, paths, earlier.items[i]);
    return paths;
}

sn_sources sn_sources_after(sn_arena *arena, const sn_sources *earlier, const sn_job *job, const sn_outcome *outcome) {
    sn_sources sources = {job->start ? earlier->input : sn_absolute_path(arena, job->input),
                          rig_files_after(arena, earlier->rig_files, job->plan)};
    sn_map seen = {0};
    for (int i = 0; i < earlier->files.count + outcome->inputs.list.count; i++) {
        sn_input file =
            i < earlier->files.count ? earlier->files.items[i] : outcome->inputs.list.items[i - earlier->files.count];
        file.stamp.path = sn_absolute_path(arena, file.stamp.path);
        file.named_by = sn_absolute_path(arena, file.named_by);
        if (file.stamp.found && is_first_mention(arena, &seen, file.stamp.path)) SN_PUSH(arena, sources.files, file);
    }
    return sources;
}
