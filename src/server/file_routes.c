/* The bytes of a file of the project, such as a picture or a video. */
#include "server/routes.h"

#include "base/file.h"
#include "server/fence.h"

static bool send_file(sn_request *request, sn_error *err) {
    const char *path;
    return sn_request_input(request, "path", &path, err) && sn_file_read(request->arena, path, &request->bytes, err);
}

const sn_route sn_file_routes[] = {
    {"file", send_file, {"path"}},
    {NULL},
};
