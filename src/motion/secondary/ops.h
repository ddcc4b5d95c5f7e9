#pragma once

#include "op/op.h"

extern const sn_op sn_secondary_op;
extern const sn_op sn_secondary_settings_op;
