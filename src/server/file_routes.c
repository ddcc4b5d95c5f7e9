/* Single files of the project: their bytes, and JSON to read and write. */
#include "server/routes.h"

#include "server/fence.h"
#include "server/jobs.h"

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

const sn_route sn_file_routes[] = {
    {"file", send_file, {"path"}},
    {"read", read_json, {"path"}},
    {NULL},
};
