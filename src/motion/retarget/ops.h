/* The operations of this folder. Each is defined in the file of its name. */
#pragma once

#include "op/op.h"

extern const sn_op sn_retarget_op, sn_retarget_settings_op, sn_combine_op, sn_add_joints_op;
