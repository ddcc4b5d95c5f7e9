#pragma once

#include "op/op.h"

extern const sn_op sn_setpiece_report_op;
