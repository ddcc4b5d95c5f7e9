/* The `footsteps` operation. */
#pragma once

#include "op/op.h"

extern const sn_op sn_footsteps_op;
