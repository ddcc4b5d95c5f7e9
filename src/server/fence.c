#include "server/fence.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "setpiece/level/pack.h"

#include <string.h>

static bool is_hidden(const char *inner) {
    return *inner == '.' || strstr(inner, "/.");
}

/* Where `..` leads from a folder that is yet to be made cannot be told from the text. */
static bool climbs_from_nowhere(sn_arena *arena, const char *path) {
    for (const char *dots = strstr(path, ".."); dots; dots = strstr(dots + 2, "..")) {
        bool is_name = dots > path && strchr("/\\", dots[-1]) && strchr("/\\", dots[2]);
        if (is_name && !sn_file_stat(sn_text_copy(arena, path, (size_t)(dots + 2 - path)), &(sn_file_info){0}))
            return true;
    }
    return false;
}

/* The rest of `place` below the folder, "" for the folder itself, or NULL. Both have their links followed. */
static const char *within(const char *folder, const char *place) {
    if (!folder || !place) return NULL;
    return sn_text_equal(folder, place) ? "" : sn_path_under(folder, place);
}

static bool is_in_any(sn_arena *arena, const sn_text_list *folders, const char *place) {
    for (int i = 0; i < folders->count; i++)
        if (within(sn_file_destination(arena, folders->items[i]), place)) return true;
    return false;
}

/* hero.character.json goes with hero.fbx. */
static bool goes_with_rig(sn_arena *arena, const sn_project *project, const char *place) {
    for (int i = 0; i < project->rigs.count; i++) {
        const char *rig = sn_file_resolve(arena, project->rigs.items[i].path);
        const char *start = rig ? sn_path_with_suffix(arena, rig, ".") : NULL;
        if (start && sn_text_starts_with(place, start) && !strchr(place + strlen(start), '/')) return true;
    }
    return false;
}

static sn_text_list with_personal(sn_arena *arena, const sn_project *project, sn_text_list shared, const char *name) {
    SN_UNSHARE(arena, shared);
    if (project->personal_folder) SN_PUSH(arena, shared, sn_path_join(arena, project->personal_folder, name));
    return shared;
}

static bool is_named_by_project(sn_arena *arena, const sn_project *project, const char *place) {
    sn_text_list scripts = with_personal(arena, project, project->script_folders, "scripts");
    sn_text_list recipes = with_personal(arena, project, project->recipe_folders, "recipes");
    return goes_with_rig(arena, project, place) || is_in_any(arena, &scripts, place) ||
           is_in_any(arena, &recipes, place);
}

static bool refuse_outside(sn_request *request, const char *path, sn_error *err) {
    return sn_refuse(request, SN_REFUSED_FORBIDDEN, err, "%s: it lies outside the project; copy it there", path);
}

bool sn_fence_check_reading(sn_request *request, sn_arena *arena, const char *path, sn_error *err) {
    const sn_server *server = request->server;
    const char *place = sn_file_destination(arena, path);
    return within(server->folder, place) || (place && is_named_by_project(arena, &server->project, place)) ||
           refuse_outside(request, path, err);
}

bool sn_fence_check_writing(sn_request *request, sn_arena *arena, const char *path, sn_error *err) {
    const sn_project *project = &request->server->project;
    const char *place = sn_file_destination(arena, path), *inner = within(request->server->folder, place);
    if (!inner || climbs_from_nowhere(arena, path))
        return sn_refuse(request, SN_REFUSED_FORBIDDEN, err, "%s: it lies outside the project; save inside that", path);
    sn_text_list scripts = with_personal(arena, project, project->script_folders, "scripts");
    if (is_hidden(inner) || sn_text_equal_folded(sn_path_name(inner), SN_PROJECT_FILE) ||
        is_in_any(arena, &scripts, place))
        return sn_refuse(request, SN_REFUSED_FORBIDDEN, err,
                         "%s: the page writes no hidden file, no script and no " SN_PROJECT_FILE, path);
    return true;
}

bool sn_fence_is_cache(const sn_request *request, sn_arena *arena, const char *path) {
    const char *inner = within(request->server->folder, sn_file_destination(arena, path));
    if (!inner || climbs_from_nowhere(arena, path)) return false;
    const char *owner = sn_pack_owner(arena, inner);
    return owner && !is_hidden(owner);
}

static bool read_path(sn_request *request, const char *key, const char **out, sn_error *err) {
    if (!sn_request_text(request, key, out, err)) return false;
    if (!**out) return sn_fail(err, SN_ERR_USAGE, "\"%s\" must name a file", key);
    *out = sn_path_normalize(request->arena, *out);
    return true;
}

bool sn_request_input(sn_request *request, const char *key, const char **out, sn_error *err) {
    return read_path(request, key, out, err) && sn_fence_check_reading(request, request->arena, *out, err);
}

bool sn_request_output(sn_request *request, const char *key, const char **out, sn_error *err) {
    return read_path(request, key, out, err) && sn_fence_check_writing(request, request->arena, *out, err);
}
