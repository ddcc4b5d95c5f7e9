/* The rig files in src/rig/stock, which the build puts into the program. */
#pragma once

#include "base/buffer.h"

typedef struct sn_stock_file {
    const char *name; /* without its extension */
    sn_bytes text;    /* followed by a zero byte */
} sn_stock_file;

extern const sn_stock_file sn_stock_files[];
extern const int sn_stock_file_count;

/* NULL if there is none of that name. */
const sn_stock_file *sn_stock_find(const char *name);
