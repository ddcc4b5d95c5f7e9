#include "batch/project/init.h"

#include "base/path.h"
#include "base/text.h"
#include "batch/project/project.h"
#include "batch/project/route.h"
#include "formats/document.h"

#include <string.h>

static const char RECIPES_PAGE[] =
    "# Recipes\n\nEach JSON file here is a recipe: `sinew batch NAME` runs NAME.json, and `sinew recipes` lists them.\n"
    "To start from a stock one:\n\n"
    "    sinew recipes animation-export --source > recipes/our-export.json\n";

static const char SCRIPTS_PAGE[] =
    "# Scripts\n\nEach file here with a header is a command, and a step for recipes. It is run as\n"
    "`SCRIPT INPUT OUTPUT OPTIONS..`.\n\n"
    "    # /// sinew\n"
    "    # {\"help\": \"Scale a clip\", \"pythonversion\": \"blender\",\n"
    "    #  \"options\": [{\"type\": \"number\", \"name\": \"factor\", \"default\": 2}]}\n"
    "    # ///\n";

static json_t *group_of(json_t *groups, const char *name) {
    if (!json_object_get(groups, name)) json_object_set_new(groups, name, json_object());
    return json_object_get(groups, name);
}

static bool add_given_rig(sn_arena *arena, const sn_project_start *start, const char *given, json_t *groups,
                          json_t *taken_paths, sn_error *err) {
    sn_file_info info;
    const char *sign = sn_file_stat(given, &info) ? NULL : strchr(given, '='), *file = sign ? sign + 1 : given;
    const char *full = sign ? sn_text_copy(arena, given, (size_t)(sign - given)) : sn_path_stem(arena, file);
    const char *name = sn_path_name(full), *group = name == full ? start->group : sn_path_folder(arena, full);
    if (!sn_file_stat(file, &info) || info.is_folder) return sn_fail(err, SN_ERR_FILE, "there is no rig %s", file);
    const char *path = sn_route(arena, start->folder, file);
    json_t *members = group_of(groups, group);
    if (json_object_get(members, name))
        return sn_fail(err, SN_ERR_USAGE, "two rigs are called %s/%s; name one, as in NAME=%s", group, name, file);
    if (!*name || json_object_set_new(members, name, json_string(path)) != 0)
        return sn_fail(err, SN_ERR_USAGE, "%s: a rig needs a name and a path in UTF-8", given);
    json_object_set_new(taken_paths, path, json_true());
    return true;
}

/* A folder below rigs/ is a group. Of one rig in two formats, the first keeps the plain name. */
static void add_found_rigs(sn_arena *arena, const sn_project_start *start, json_t *groups, const json_t *taken_paths) {
    sn_text_list files = {0};
    sn_error missing;
    sn_folder_list(arena, sn_path_join(arena, start->folder, "rigs"), true, &files, &missing);
    for (int i = 0; i < files.count; i++) {
        const char *file = files.items[i], *path = sn_path_join(arena, "rigs", file), *slash = strchr(file, '/');
        if (!sn_path_may_hold_takes(file) || json_object_get(taken_paths, path)) continue;
        json_t *members = group_of(groups, slash ? sn_text_copy(arena, file, (size_t)(slash - file)) : start->group);
        const char *name = sn_path_stem(arena, file);
        json_object_set_new(members, json_object_get(members, name) ? (slash ? slash + 1 : file) : name,
                            json_string(path));
    }
}

static void add_page(sn_arena *arena, const char *folder, const char *name, const char *text, sn_file_list *files) {
    const char *path = sn_path_join(arena, folder, name);
    sn_file_info info;
    if (!sn_file_stat(path, &info)) SN_PUSH(arena, *files, (sn_file){path, sn_bytes_of_text(text)});
}

bool sn_project_init(sn_arena *arena, const sn_project_start *start, sn_file_list *written, sn_error *err) {
    const char *path = sn_path_join(arena, start->folder, SN_PROJECT_FILE);
    sn_file_info info;
    if (sn_file_stat(path, &info)) return sn_fail(err, SN_ERR_FILE, "%s exists already; edit it", path);
    json_t *groups = sn_json_own(arena, json_object()), *taken_paths = sn_json_own(arena, json_object());
    for (int i = 0; i < start->rigs.count; i++)
        if (!add_given_rig(arena, start, start->rigs.items[i], groups, taken_paths, err)) return false;
    add_found_rigs(arena, start, groups, taken_paths);

    json_t *naming = json_object();
    for (int i = 0; i < SN_NAMING_COUNT; i++)
        json_object_set_new(naming, sn_naming_keys[i], json_string(sn_usual_naming[i]));
    json_t *object =
        sn_json_own(arena, json_pack("{si ss sO s[s] s[s] sb so so s{ss ss}}", "version", SN_PROJECT_VERSION, "sinew",
                                     SN_VERSION, "rigs", groups, "recipes", "recipes", "scripts", "scripts", "sync",
                                     start->syncs, "naming", naming, "engine", sn_json_text(start->engine), "programs",
                                     "python", "python3", "blender", "blender"));
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, object, true);
    *written = (sn_file_list){0};
    SN_PUSH(arena, *written, (sn_file){path, sn_buffer_bytes(&text)});
    add_page(arena, start->folder, "recipes/README.md", RECIPES_PAGE, written);
    add_page(arena, start->folder, "scripts/README.md", SCRIPTS_PAGE, written);
    return sn_files_write(arena, written->items, written->count, err);
}
