/* Every operation, in the order that help lists them. */
#pragma once

#include "op/op.h"

extern const sn_op *const sn_catalog[];
extern const int sn_catalog_count;
