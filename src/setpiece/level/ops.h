#pragma once

#include "op/op.h"

#define SN_LEVEL_WORD "LEVEL.json"

extern const sn_op sn_setpiece_check_op, sn_setpiece_build_op;
