/* Opens files for code that is written for steps, but runs in no job. It never cancels, and lists no folders. */
#pragma once

#include "engine/document_cache.h"
#include "op/op.h"

typedef struct sn_plain_host {
    sn_host host;
    sn_inputs inputs; /* all that it has read */
    sn_document_cache documents;
    sn_notes *notes;
} sn_plain_host;

sn_plain_host *sn_plain_host_new(sn_arena *arena, sn_notes *notes);
