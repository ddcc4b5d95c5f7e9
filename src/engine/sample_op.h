/* Reports where nodes are, at rest or at moments of a take. */
#pragma once

#include "op/op.h"

extern const sn_op sn_sample_op;
