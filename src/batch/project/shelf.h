/* The recipes and scripts that are found without being named: the team's, the user's own, and those built in. */
#pragma once

#include "batch/project/project.h"

/* Of two with one name, the earlier counts. */
typedef enum sn_origin { SN_ORIGIN_SHARED, SN_ORIGIN_PERSONAL, SN_ORIGIN_STOCK, SN_ORIGIN_FILE } sn_origin;

extern const char *const sn_origin_names[];

typedef struct sn_shelf_file {
    sn_origin origin;
    const char *name; /* its path below its folder */
    const char *path;
} sn_shelf_file;

typedef SN_LIST(sn_shelf_file) sn_shelf;

/* All files at any depth, the shared before the personal. A folder that cannot be read adds none. */
sn_shelf sn_shelf_of_recipes(sn_arena *arena, const sn_project *project);
sn_shelf sn_shelf_of_scripts(sn_arena *arena, const sn_project *project);

/* The first line of a text. */
const char *sn_summary_of(sn_arena *arena, const char *help);
