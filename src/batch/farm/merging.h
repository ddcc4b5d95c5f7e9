/* Makes one run of what its shards report. Each writes the lines of `sinew batch --json` to a file. */
#pragma once

#include "base/map.h"
#include "batch/batch.h"

typedef struct sn_merger {
    sn_arena *arena; /* for what the clips keep */
    const sn_batch_watcher *watcher;
    sn_batch *batch;
    sn_map clip_of_input;
    sn_batch_progress progress;
} sn_merger;

typedef struct sn_shard_report {
    const char *path;
    uint64_t read_so_far;
    bool is_complete; /* the shard has saved its record, and writes no more */
} sn_shard_report;

/* For the batch's waiting clips. */
sn_merger sn_merger_of(sn_arena *arena, const sn_batch_watcher *watcher, sn_batch *batch);

/* Takes the whole lines that are new since the last call. A missing file has none. */
void sn_merger_read(sn_merger *merger, sn_shard_report *report);

void sn_merger_fail(sn_merger *merger, sn_clip *clip, const char *why);

/* Shards cannot see that clips of theirs have written one file, as two takes of one name may. All such clips fail. */
void sn_merger_find_clashes(sn_merger *merger);
