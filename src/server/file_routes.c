/* Single files of the project: their bytes, and JSON to read and write. */
#include "server/routes.h"

#include "base/text.h"
#include "batch/vcs/vcs.h"
#include "server/fence.h"
#include "server/jobs.h"
#include "server/json_lines.h"
#include "setpiece/level/level.h"

static bool send_file(sn_request *request, sn_error *err) {
    const char *path;
    return sn_request_input(request, "path", &path, err) && sn_file_read(request->arena, path, &request->bytes, err);
}

static bool read_json(sn_request *request, sn_error *err) {
    const char *path;
    if (!sn_request_input(request, "path", &path, err)) return false;
    sn_stamp stamp = {path};
    json_t *value = json_null();
    if (sn_file_stat(path, &(sn_file_info){0})) {
        sn_bytes text;
        if (!sn_stamp_read(request->arena, path, &text, &stamp, err)) return false;
        value = sn_json_parse(request->arena, text, err);
        if (!value) return sn_fail_in(err, "%s", path);
    }
    sn_answer(request, "value", json_incref(value));
    sn_answer(request, "stamp", sn_stamp_to_json(&stamp));
    return true;
}

/* By where it leads, so that a link cannot lend another file such a name. */
static bool is_editable(sn_arena *arena, const char *path) {
    const char *place = sn_file_destination(arena, path);
    return place &&
           (sn_text_ends_with_folded(place, SN_LEVEL_SUFFIX) || sn_text_ends_with_folded(place, SN_SETPIECE_SUFFIX) ||
            sn_text_ends_with_folded(place, SN_TIMELINE_SUFFIX));
}

static bool write_json(sn_request *request, sn_error *err) {
    sn_arena *arena = request->arena;
    const json_t *value = json_object_get(request->body, "value"), *stamp = json_object_get(request->body, "stamp");
    sn_file file;
    if (!sn_request_output(request, "path", &file.path, err)) return false;
    if (!is_editable(arena, file.path))
        return sn_refuse(request, SN_REFUSED_FORBIDDEN, err,
                         "%s: the page edits only " SN_LEVEL_SUFFIX ", " SN_SETPIECE_SUFFIX " and " SN_TIMELINE_SUFFIX
                         " files",
                         file.path);
    if (!json_is_object(value)) return sn_fail(err, SN_ERR_USAGE, "\"value\" must be an object");
    file.content = sn_json_in_lines(arena, value);

    sn_request_lock(request, request->server->writing);
    if (!sn_file_has_stamp(arena, file.path, stamp ? stamp : json_null()))
        return sn_refuse(request, SN_REFUSED_CHANGED, err, "%s: it has changed on disk since it was read", file.path);
    sn_notes notes = {arena};
    sn_vcs vcs;
    if (!sn_vcs_open(arena, request->server->project.vcs, &notes, &vcs, err)) return false;
    if (!sn_vcs_write(&vcs, &file, 1, err)) return false;
    sn_stamp written = sn_stamp_written(&file);
    sn_answer(request, "stamp", sn_stamp_to_json(&written));
    return true;
}

const sn_route sn_file_routes[] = {
    {"file", send_file, {"path"}},
    {"read", read_json, {"path"}},
    {"write", write_json, {"path", "value", "stamp"}},
    {NULL},
};
