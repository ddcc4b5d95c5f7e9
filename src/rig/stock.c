#include "rig/stock.h"

#include "base/text.h"

const sn_stock_file *sn_stock_find(const char *name) {
    for (int i = 0; i < sn_stock_file_count; i++)
        if (sn_text_equal_folded(sn_stock_files[i].name, name)) return &sn_stock_files[i];
    return NULL;
}
