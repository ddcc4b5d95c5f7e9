/* What the project holds, and the user's settings for the page. */
#include "server/routes.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/project/script.h"
#include "engine/catalog.h"
#include "engine/operations.h"
#include "op/op_json.h"
#include "server/runs.h"

#include <limits.h>

#define SETTINGS_FILE "ui.json"

static json_t *operation_to_json(sn_arena *arena, const sn_op *op, bool is_script) {
    sn_option_group own = {op->options, op->option_count};
    json_t *object = sn_op_to_json(arena, op, &(sn_option_groups){&own, 1});
    json_object_update_new(object,
                           json_pack("{ss? ss? ss? sb}", "own_input", op->own_input, "saves_parts", op->saves_parts,
                                     "product_suffix", op->product_suffix, "is_script", is_script));
    return object;
}

static json_t *write_options_to_json(sn_arena *arena) {
    sn_option_group group = sn_write_group;
    return json_object_get(sn_op_to_json(arena, sn_catalog[0], &(sn_option_groups){&group, 1}), "options");
}

/* The page should list the latest scripts, but a server that is slow to answer must not keep it from starting. */
static void await_sync(sn_arena *arena, const sn_server *server, sn_notes *notes) {
    static const double PATIENCE_SECONDS = 3, LOOK_EVERY_SECONDS = 0.02;
    double deadline = sn_clock_seconds() + PATIENCE_SECONDS;
    for (;; sn_clock_sleep(LOOK_EVERY_SECONDS)) {
        const json_t *run = sn_json_own(arena, sn_run_to_json(server->runs, server->sync_run, INT_MAX, 0));
        const json_t *log = json_object_get(run, "log");
        const char *state = json_string_value(json_object_get(run, "state"));
        const char *cause = json_string_value(json_array_get(log, 0));
        if (sn_text_equal(state, "failed"))
            sn_notes_add(notes, SN_NOTE_WARNING, "the shared recipes and scripts may be out of date: %s",
                         cause ? cause : "sync failed");
        if (!sn_text_equal(state, "running")) return;
        if (sn_clock_seconds() > deadline) break;
    }
    sn_notes_add(notes, SN_NOTE_INFO,
                 "the shared recipes and scripts are still being fetched; reload to see the latest");
}

static bool describe_project(sn_request *request, sn_error *err) {
    (void)err;
    sn_arena *arena = request->arena;
    const sn_server *server = request->server;
    json_t *operations = sn_json_own(arena, json_array()), *rigs = sn_json_own(arena, json_array());
    for (int i = 0; i < sn_catalog_count; i++)
        json_array_append(operations, operation_to_json(arena, sn_catalog[i], false));
    sn_notes notes = {arena};
    await_sync(arena, server, &notes);
    sn_script_list scripts = sn_scripts_find(arena, &server->project);
    for (int i = 0; i < scripts.count; i++) {
        if (scripts.items[i]->error)
            sn_notes_add(&notes, SN_NOTE_WARNING, "%s", scripts.items[i]->error);
        else
            json_array_append(operations, operation_to_json(arena, &scripts.items[i]->op, true));
    }
    for (int i = 0; i < server->project.rigs.count; i++) {
        const sn_project_rig *rig = &server->project.rigs.items[i];
        const char *path = sn_path_normalize(arena, rig->path), *inner = sn_path_under(server->folder, path);
        json_array_append_new(rigs, json_pack("{so so so}", "group", sn_json_text(rig->group ? rig->group : ""), "name",
                                              sn_json_text(rig->name), "path", sn_json_text(inner ? inner : path)));
    }
    json_t *write_options = write_options_to_json(arena);
    sn_answer_all(request, json_pack("{so ss sO sO sO so}", "name", sn_json_text(sn_path_name(server->folder)),
                                     "version", SN_VERSION, "operations", operations, "write_options", write_options,
                                     "rigs", rigs, "notes", sn_notes_to_json(&notes)));
    return true;
}

static bool list_files(sn_request *request, sn_error *err) {
    sn_text_list files = {0};
    if (!sn_folder_list(request->arena, "", true, &files, err)) return false;
    json_t *paths = json_array();
    for (int i = 0; i < files.count; i++)
        json_array_append_new(paths, sn_json_text(files.items[i]));
    sn_answer(request, "paths", paths);
    return true;
}

/* Settings that are damaged are no reason to keep the page from starting. */
static json_t *stored_settings(sn_arena *arena, const char *path) {
    sn_bytes text;
    sn_error unreadable;
    json_t *value =
        path && sn_file_read(arena, path, &text, &unreadable) ? sn_json_parse(arena, text, &unreadable) : NULL;
    return json_is_object(value) ? json_incref(value) : json_object();
}

static bool keep_settings(sn_request *request, sn_error *err) {
    sn_arena *arena = request->arena;
    const char *folder = request->server->project.personal_folder;
    const char *path = folder ? sn_path_join(arena, folder, SETTINGS_FILE) : NULL;
    if (sn_request_has(request, "value")) {
        const json_t *value = json_object_get(request->body, "value");
        if (!json_is_object(value)) return sn_fail(err, SN_ERR_USAGE, "\"value\" must be an object");
        if (!path) return sn_fail(err, SN_ERR_FILE, "the settings cannot be kept, since there is no home folder");
        sn_buffer text = {.arena = arena};
        sn_json_write(&text, value, true);
        if (!sn_files_write(arena, &(sn_file){path, sn_buffer_bytes(&text)}, 1, err)) return false;
    }
    sn_answer(request, "value", stored_settings(arena, path));
    return true;
}

const sn_route sn_project_routes[] = {
    {"project", describe_project},
    {"files", list_files},
    {"settings", keep_settings, {"value"}},
    {NULL},
};
