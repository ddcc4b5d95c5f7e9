#include "server/routes.h"

#include "base/text.h"

static const sn_route *const tables[] = {
    sn_project_routes,    /* project, files, settings */
    sn_file_routes,       /* file, read, write */
    sn_document_routes,   /* open, documents, close, undo, redo, save */
    sn_step_routes,       /* preview, apply, ask, job */
    sn_scene_routes,      /* scene, mesh, texture */
    sn_motion_routes,     /* poses, curves */
    sn_run_routes,        /* runs, run, cancel */
    sn_batch_routes,      /* recipes, recipe, recipe_files, batch, audit */
    sn_level_routes,      /* level, level_save */
    sn_level_play_routes, /* level_frames, level_build */
    sn_live_routes,       /* live_start, live_stop, live_pose */
};

const sn_route *sn_route_find(const char *name) {
    for (int i = 0; i < SN_COUNT(tables); i++)
        for (const sn_route *route = tables[i]; route->name; route++)
            if (sn_text_equal(route->name, name)) return route;
    return NULL;
}

bool sn_route_run(const sn_route *route, sn_request *request, sn_error *err) {
    int count = 0;
    while (count < SN_MOST_ROUTE_KEYS && route->keys[count])
        count++;
    if (sn_json_check_keys(request->arena, request->body, route->keys, count, err)) return route->run(request, err);
    err->status = SN_ERR_USAGE;
    return sn_fail_in(err, "the request for %s", route->name);
}
