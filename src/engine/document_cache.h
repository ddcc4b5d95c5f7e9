/* The documents that steps open, kept between jobs so that a batch parses its character once. */
#pragma once

#include "engine/loading.h"

enum { SN_CACHED_DOCUMENTS = 4 }; /* kept between jobs; one job may open more */

/* Start one as {.arena = arena}. */
typedef struct sn_document_cache {
    sn_arena *arena;
    SN_LIST(struct sn_cached_document) entries; /* the least recently used first */
} sn_document_cache;

/* A kept document serves while its files are unchanged. Kept or not, its files are added to `inputs` and its notes
 * to `notes`, so nothing about a job depends on the jobs before it. It stays valid until the next trim. */
const sn_document *sn_document_cache_open(sn_document_cache *cache, const char *path, sn_inputs *inputs,
                                          sn_notes *notes, sn_error *err);

/* Between jobs: frees what is stale, what failed to load, and the oldest past SN_CACHED_DOCUMENTS. */
void sn_document_cache_trim(sn_document_cache *cache);
