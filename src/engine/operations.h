/* Looks operations up, and says which options each takes besides its own. */
#pragma once

#include "op/options.h"

#define SN_DEBUG_COPY_SUFFIX ".debug.fbx"

/* These fill sn_read_options and sn_write_options. They belong to a whole job, whichever step gives them. */
extern const sn_option_group sn_read_group, sn_write_group;

/* The error suggests the nearest name. */
const sn_op *sn_op_find(sn_arena *arena, const char *name, sn_error *err);

/* Its own options, then those for reading, then those for writing if it can save a scene. */
sn_option_groups sn_op_groups(sn_arena *arena, const sn_op *op);

/* {"sinew": its version, "operations": [..]}, which the arena owns. */
json_t *sn_operations_to_json(sn_arena *arena);
