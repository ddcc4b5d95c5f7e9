/* Which rig to build and how: what a user asks for, and what a scene remembers of it. */
#pragma once

#include "op/op.h"
#include "rig/compile.h"

typedef struct sn_rig_request {
    const char *name;      /* a stock rig's, or a file's path */
    sn_text_list settings; /* NAME=VALUE */
    SN_LIST(sn_rig_fitting) fittings;
    const struct sn_scene *meshes; /* a user's, in place of the rig's own; or NULL. It is not remembered */
} sn_rig_request;

/* The entry for `--mesh` in a list of options. The field is a const char *. */
#define SN_RIG_MESH_OPTION(options_type, field)                                                                        \
    {                                                                                                                  \
        .name = "mesh", .type = SN_OPTION_FILE, .offset = offsetof(options_type, field), .unit = "FILE",               \
        .help = "Drive this file's meshes in place of the rig's own. They are skinned like those, unless they have "   \
                "weights on joints with the rig's names."                                                              \
    }

/* Sets the request's meshes from that option, which may be NULL. */
bool sn_step_choose_meshes(sn_step *step, const char *path, sn_rig_request *request, sn_error *err);

/* Whether it is a stock rig's name or a rig file's path. */
bool sn_names_a_rig(const char *name);

/* The stock name that an option for files was given, which a recipe has made into a path; or else the path. */
const char *sn_rig_name_from_option(const char *path);

/* Reads and compiles it. Errors name the file, unless it is the job's input. Returns NULL on failure. */
const sn_rig *sn_step_load_rig(sn_step *step, const sn_rig_request *request, sn_error *err);

/* One line of JSON, with a file's name but not its folder. */
const char *sn_rig_request_to_text(sn_arena *arena, const sn_rig_request *request);
bool sn_rig_request_from_text(sn_arena *arena, const char *text, sn_rig_request *out, sn_error *err);
