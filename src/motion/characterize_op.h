/* The `characterize` operation. */
#pragma once

#include "op/op.h"

extern const sn_op sn_characterize_op;
