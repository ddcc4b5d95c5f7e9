/* The `retarget` operation. */
#pragma once

#include "op/op.h"

extern const sn_op sn_retarget_op;
