/* The files that an open scene was made from. Their paths are absolute, since its program may change its folder. */
#pragma once

#include "engine/job.h"

typedef struct sn_sources {
    const char *input;      /* the one that was opened, or NULL. After a retarget, the document's is the target's. */
    sn_text_list rig_files; /* that its jobs have named, the latest first */
    SN_LIST(sn_input) files;
} sn_sources;

/* Of a file that exists. NULL gives NULL. */
const char *sn_absolute_path(sn_arena *arena, const char *path);

/* Those of the scene that a job has left. */
sn_sources sn_sources_after(sn_arena *arena, const sn_sources *earlier, const sn_job *job, const sn_outcome *outcome);
