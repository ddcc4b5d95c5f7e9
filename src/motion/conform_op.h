/* `sinew conform`: makes a skeleton's joints, names and parents those of a reference. */
#pragma once

#include "op/op.h"

extern const sn_op sn_conform_op;
