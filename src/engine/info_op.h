/* Reports what a file holds. */
#pragma once

#include "op/op.h"

extern const sn_op sn_info_op;
