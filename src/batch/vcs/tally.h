/* Files of which the same is to be said, so that it is said once. Start one zeroed. */
#pragma once

#include "base/notes.h"

typedef struct sn_tally {
    int count;
    const char *first, *detail;
} sn_tally;

/* `detail` may be NULL; only the first file's is told. */
void sn_tally_add(sn_tally *tally, const char *path, const char *detail);

/* "out/a.fbx and 3 more: <words><detail>", if there are any. */
void sn_tally_warn(const sn_tally *tally, sn_notes *notes, const char *words);
