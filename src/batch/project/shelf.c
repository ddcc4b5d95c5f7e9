#include "batch/project/shelf.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

const char *const sn_origin_names[] = {"shared", "personal", "stock", "file"};

static void add_folder(sn_arena *arena, sn_shelf *shelf, const char *folder, sn_origin origin) {
    sn_text_list names = {0};
    sn_error missing;
    sn_folder_list(arena, folder, true, &names, &missing);
    for (int i = 0; i < names.count; i++)
        SN_PUSH(arena, *shelf, (sn_shelf_file){origin, names.items[i], sn_path_join(arena, folder, names.items[i])});
}

static sn_shelf shelf_of(sn_arena *arena, const sn_project *project, sn_text_list shared, const char *personal) {
    sn_shelf shelf = {0};
    for (int i = 0; i < shared.count; i++)
        add_folder(arena, &shelf, shared.items[i], SN_ORIGIN_SHARED);
    if (project->personal_folder)
        add_folder(arena, &shelf, sn_path_join(arena, project->personal_folder, personal), SN_ORIGIN_PERSONAL);
    return shelf;
}

sn_shelf sn_shelf_of_recipes(sn_arena *arena, const sn_project *project) {
    return shelf_of(arena, project, project->recipe_folders, "recipes");
}

sn_shelf sn_shelf_of_scripts(sn_arena *arena, const sn_project *project) {
    return shelf_of(arena, project, project->script_folders, "scripts");
}

const char *sn_summary_of(sn_arena *arena, const char *help) {
    return sn_text_copy(arena, help, strcspn(help, "\n"));
}
