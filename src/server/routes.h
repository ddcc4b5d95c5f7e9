/* The table of routes. web/src/api.ts states what each takes and gives. */
#pragma once

#include "server/request.h"

enum { SN_MOST_ROUTE_KEYS = 8 };

typedef struct sn_route {
    const char *name; /* it answers a POST to /api/<name> */
    bool (*run)(sn_request *request, sn_error *err);
    const char *keys[SN_MOST_ROUTE_KEYS]; /* all that its body may have */
} sn_route;

/* Each is defined in the file of its name, ends with a route that has no name, and is listed in routes.c. */
extern const sn_route sn_project_routes[];
extern const sn_route sn_file_routes[];
extern const sn_route sn_document_routes[];
extern const sn_route sn_step_routes[];
extern const sn_route sn_scene_routes[];
extern const sn_route sn_motion_routes[];
extern const sn_route sn_run_routes[];
extern const sn_route sn_batch_routes[];
extern const sn_route sn_level_routes[];
extern const sn_route sn_level_play_routes[];
extern const sn_route sn_live_routes[];

/* NULL if there is none. */
const sn_route *sn_route_find(const char *name);

bool sn_route_run(const sn_route *route, sn_request *request, sn_error *err);
