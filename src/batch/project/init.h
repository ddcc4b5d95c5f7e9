/* Starts a project. */
#pragma once

#include "base/file.h"

typedef struct sn_project_start {
    const char *folder; /* empty for the working one; it need not exist */
    const char *group;  /* of the rigs that name none */
    sn_text_list rigs;  /* each FILE, NAME=FILE or GROUP/NAME=FILE; those in rigs/ are added to them */
    const char *engine; /* or NULL */
    bool syncs;
} sn_project_start;

/* Writes the project file, and a page in each of the folders recipes and scripts, so that version control keeps them.
 * Fails if there is a project file already. */
bool sn_project_init(sn_arena *arena, const sn_project_start *start, sn_file_list *written, sn_error *err);
