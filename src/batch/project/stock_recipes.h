/* The recipes in src/batch/project/stock, which the build puts into the program. */
#pragma once

#include "rig/stock.h"

extern const sn_stock_file sn_stock_recipes[];
extern const int sn_stock_recipe_count;
