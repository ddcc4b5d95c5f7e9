#pragma once

#include "op/op.h"

extern const sn_op sn_root_motion_op, sn_pin_op, sn_smooth_op, sn_loop_op, sn_join_op;
