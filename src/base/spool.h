/* Output that is too long to hold in memory, kept in a temporary file until its arena is freed. */
#pragma once

#include "base/buffer.h"

typedef struct sn_spool sn_spool;

/* An empty one, in the temporary folder. */
sn_spool *sn_spool_new(sn_arena *arena, sn_error *err);

/* For another program to write to. */
const char *sn_spool_path(const sn_spool *spool);

bool sn_spool_add(sn_spool *spool, sn_bytes bytes, sn_error *err);

/* All that it holds, which is read from the disk as it is used. Call it once, after the last write. */
bool sn_spool_content(sn_spool *spool, sn_bytes *out, sn_error *err);
